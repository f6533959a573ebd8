from motet_shared.serving.admission import Admission


def fill(admission, size=0):
    return sum(admission.enter(size) for _ in range(2000))


def test_large_bodies_share_a_budget_that_small_ones_ignore():
    admission = Admission(100, large_bytes=1_000_000)
    assert fill(admission, 500_000) == 2
    assert fill(admission, 100) == 98


def test_the_limit_falls_while_answers_are_late_and_then_recovers():
    admission = Admission(1000, 0)
    admitted = []
    for share_of_time in (0.1, 0.9, 0.1, 0.1, 0.1):
        admitted.append(fill(admission))
        for _ in range(admitted[-1]):
            admission.leave(0, share_of_time)
    assert admitted == [1000, 1000, 64, 128, 256]

from typer.testing import CliRunner

from motet.cli import build_app


def test_a_keys_memory_from_its_making_to_its_deleting(tmp_path):
    app = build_app()

    def motet(line, key=""):
        variables = {"MOTET_STORE": str(tmp_path / "store"), "MOTET_API_KEY": key}
        return CliRunner().invoke(app, line, env=variables)

    first = motet("keys create app --storage 5").stdout.strip()
    motet("memory add menu Tea 茶 --pair en-zh", first)
    motet("keys set app --storage 7")
    assert "0.0 of 7" in motet("keys list").stdout
    second = motet("keys rotate app").stdout.strip()
    assert "menu" in motet("memory list", second).stdout
    assert "revoked" in str(motet("memory list", first).exception)

    assert "keys delete app" in motet("keys revoke app").stderr
    heir = motet("keys create app")
    assert "of the revoked app" in heir.stderr
    assert "Tea" in motet("memory search menu", heir.stdout.strip()).stdout
    motet("keys delete app")
    assert "No memories" in motet("memory list", motet("keys create app").stdout.strip()).stdout

    motet("memory add menu Tea 茶 --pair en-zh", "invented")
    motet("keys prune")
    assert "menu" in motet("memory list", "invented").stdout
    motet("keys prune --yes")
    assert "No memories" in motet("memory list", "invented").stdout

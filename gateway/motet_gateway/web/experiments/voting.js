import { byId } from "../../static/dom.js";

/** Offers each difference in turn, as two texts on random sides. `send` records a vote. */
export function offerVotes(differences, send) {
  const ballots = shuffled(differences.flatMap(ballotsOf));

  function offerNext() {
    const ballot = ballots.at(-1);
    byId("ballot").hidden = !ballot;
    byId("remaining").textContent = ballot
      ? `Pick the better translation. ${ballots.length} to go. Votes are no part of the verdict.`
      : "There is nothing more to vote on.";
    if (!ballot) return;
    const { source, translations, arms } = ballot;
    byId("source").textContent = source;
    byId("left").textContent = translations[arms[0]];
    byId("right").textContent = translations[arms[1]];
    for (const [id, winner] of [["left", arms[0]], ["right", arms[1]], ["tie", null]]) {
      byId(id).onclick = async () => {
        const sent = await send({ source, arms, winner });
        if (sent && ballots.at(-1) === ballot) ballots.pop(); // a double click is one vote
        offerNext();
      };
    }
  }

  offerNext();
}

function ballotsOf({ source, translations }) {
  const arms = Object.keys(translations);
  return arms.flatMap((first, index) =>
    arms
      .slice(index + 1)
      .filter((second) => translations[first] !== translations[second])
      .map((second) => ({ source, translations, arms: shuffled([first, second]) })),
  );
}

function shuffled(items) {
  return items
    .map((item) => [Math.random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

// The filters and the open episode live in the address, so that a link shows the same thing.

const CHOICES = ["suite", "model", "task", "outcome", "mode"];
const CHECKS = ["looks_done", "executed_only"];
const FILTERS = [...CHOICES, ...CHECKS, "text"];

for (const episode of report.episodes) {
  Object.assign(episode, report.runs[episode.run]);
  episode.id = [episode.suite, episode.model, episode.task, episode.episode, episode.sample].join("/");
}

// Those without a file come last, so that they do not bury the rest of a partial run.
report.episodes.sort((a, b) => (a.outcome === "missing") - (b.outcome === "missing"));

const readState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressOf(state) {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

// With `replace`, the change leaves no entry in the browser's history.
function changeState(changes, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", addressOf({ ...readState(), ...changes }));
  show();
}

function searchText(episode) {
  const labels = [episode.mode, ...(episode.flags ?? [])].flatMap((name) => [name, modes.get(name)?.label]);
  const texts = [episode.suite, episode.model, episode.task, `episode ${episode.episode} sample ${episode.sample}`];
  texts.push(episode.source, episode.message, episode.unmet, episode.appearance, ...labels, ...(episode.warnings ?? []));
  texts.push(...(episode.remarks ?? []));
  return texts.join("\n").toLowerCase();
}

function matching(state) {
  const words = (state.text ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  return report.episodes.filter((episode) =>
    CHOICES.every((name) => !state[name] || episode[name] === state[name])
    && (!state.looks_done || onlyLooksDone(episode))
    && (!state.executed_only || episode.executed_only)
    && words.every((word) => (episode.text ??= searchText(episode)).includes(word)));
}

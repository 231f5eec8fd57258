// An episode's steps, as marks on the scrubber and as buttons that jump to them.

// Where to look: the diagnosis's time, else the last step reached, else the end.
function failureTime(episode, data) {
  if (episode.outcome !== "failure") return null;
  const reached = (episode.steps ?? []).map(([, time]) => time).filter((time) => time !== null);
  return clamp(episode.failed_at ?? reached.at(-1) ?? data.video_end, 0, data.end);
}

function eventsOf(episode, data) {
  const failedAt = failureTime(episode, data);
  const events = (episode.steps ?? []).map(([name, time]) =>
    (time === null ? { name, kind: "unreached", note: "not reached" } : { name, time, kind: "reached", note: seconds(time) }));
  if (failedAt === null) return [...events, { name: "goal", time: data.end, kind: "reached", note: "holds at the end" }];
  events.push({ name: "goal", kind: "unreached", note: "not reached" });
  const note = episode.failed_at == null ? "failed" : `failed at ${seconds(episode.failed_at)}`;
  Object.assign(events.find((event) => event.kind === "unreached"), { kind: "failed", time: failedAt, note });
  return events;
}

function showTimeline(episode, data, player) {
  const events = eventsOf(episode, data);
  const left = (time) => `left:${(100 * clamp(time, 0, data.end)) / (data.end || 1)}%`;
  byId("marks").replaceChildren(
    element("i", { class: "settling", style: left(data.video_end) }),
    ...events.filter((event) => "time" in event).map((event) => element("i", { class: event.kind, style: left(event.time) })),
  );
  byId("steps").replaceChildren(...events.map((event) => {
    const button = element("button", { type: "button", class: event.kind }, event.name, element("small", {}, event.note));
    button.disabled = !("time" in event);
    button.addEventListener("click", () => player.jump(event.time));
    return element("li", {}, button);
  }));
}

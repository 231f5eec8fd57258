// The log of an agent's or a planner's calls. Each has a button that jumps to when it was made.

function showCalls(calls, player) {
  byId("calls").hidden = !calls.length;
  byId("calls").querySelector("ol").replaceChildren(...calls.map((call) => {
    const jump = element("button", { type: "button" }, seconds(call.time));
    jump.addEventListener("click", () => {
      player.jump(call.time);
      byId("stage").scrollIntoView({ block: "center" });
    });
    const given = Object.entries(call.arguments).map(([name, value]) => `${name}=${JSON.stringify(value)}`).join(", ");
    const cost = call.refused ? "refused" : call.steps && `${call.steps} step${call.steps === 1 ? "" : "s"}`;
    return element("li", { class: call.refused ? "refused" : "" },
      jump,
      element("div", {}, element("code", {}, `${call.tool}(${given})`), " ", cost && element("span", { class: "chip" }, cost), element("p", {}, call.reply)),
      call.picture && element("img", { src: `data:image/jpeg;base64,${call.picture}`, alt: "The picture that was given" }));
  }));
}

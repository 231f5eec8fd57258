// One episode, in a dialog. Its data is loaded when it is opened.

const FRAME = 0.04; // s that an arrow key moves
const NO_FILES = "Its data could not be loaded. Keep this page beside its folder of files, and unzip both.";
const NO_PLAYBACK = "The video could not be played: its file is absent, or this browser lacks H.264.";
const viewer = { episode: null, data: null, remarks: [], movePlayheads: null };
const player = new Player(byId("video"), showTime);

const arrived = new Map();
window.wmbenchEpisode = (key, data) => arrived.set(key, data);

// Gives undefined if the file is absent.
function loadData(key) {
  return new Promise((resolve) => {
    const script = element("script", { src: `${report.files}${key}.js` });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(arrived.get(key));
      arrived.delete(key);
    };
    document.head.append(script);
  });
}

async function openEpisode(episode) {
  if (episode === viewer.episode) return;
  Object.assign(viewer, { episode, data: null, remarks: [] });
  player.load(null, 0, 0);
  if (!episode) return byId("viewer").close();
  showWords(episode);
  showRemarks();
  showCalls([], player);
  byId("columns").hidden = !episode.data;
  if (!byId("viewer").open) {
    byId("viewer").showModal();
    byId("viewer").focus();
  }
  byId("viewer").scrollTop = 0;
  const data = episode.data && (await loadData(episode.data));
  if (episode !== viewer.episode) return;
  viewer.remarks = [episode.clip_remark, ...(data?.absent ?? (episode.data ? [NO_FILES] : []))].filter(Boolean);
  byId("columns").hidden = !data;
  if (data) showMotion(episode, data);
  showRemarks();
}

function showWords(episode) {
  byId("title").textContent = `${episode.task} · episode ${episode.episode}`;
  byId("subtitle").textContent = `${episode.model} · ${episode.suite} · sample ${episode.sample}`;
  byId("chips").replaceChildren(...chipsOf(episode));
  byId("diagnosis").textContent = sentenceOf(episode);
  const facts = [
    ...(episode.remarks ?? []).map((remark) => ["Probe", remark]),
    ["Not met in the simulation", episode.unmet],
    ["In the video", episode.appearance],
    ["Progress, 0 to 5", episode.progress?.map((level, side) => `${level} ${["imagined", "executed", "direct"][side]}`).join(", ")],
    ...(episode.warnings ?? []).map((warning) => ["Warning", warning]),
    ["Fragile", episode.fragile && `${episode.fragile[0]} of ${episode.fragile[1]} small offsets flip the verdict.`],
    ["Reward", episode.reward?.toFixed(2)],
    ["Paper's rule", episode.data && "reference" in episode && (episode.reference ? "Passes." : "Fails.")],
    ["Speed", episode.slowdown > 1.05 && `Executed ${episode.slowdown.toFixed(1)} times slower, to keep within the arm's limits.`],
    ["File", episode.source],
  ];
  byId("facts").replaceChildren(
    ...facts.filter(([, text]) => text).flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]));
  const which = `${episode.task_argument ?? episode.task} ${episode.episode} --sample ${episode.sample}`;
  byId("replay").hidden = !episode.data;
  byId("replay-hint").textContent =
    `To replay it, run this in ${episode.from_page ? "the folder where this report was written" : "the folder that holds the run"}:`;
  byId("command").textContent = `wmbench replay ${episode.argument} ${which}`;
  byId("copy").textContent = "Copy";
}

function showMotion(episode, data) {
  viewer.data = data;
  setAspect(...(data.size ?? [16, 9]));
  for (const box of byId("layers").querySelectorAll("input")) box.parentElement.hidden = !hasLayer(data, box.name);
  byId("stage").hidden = !episode.clip && !data.motion && !data.trace;
  byId("seek").max = data.end;
  showTimeline(episode, data, player);
  showCalls(data.calls, player);
  viewer.movePlayheads = showPlots(data, failureTime(episode, data), player);
  player.load(episode.clip && `${report.files}${episode.clip}.mp4`, data.end, episode.failed_at ?? 0, data.video_end);
}

function setAspect(width, height) {
  byId("stage").style.setProperty("--aspect", width / height);
}

function showRemarks() {
  const remarks = [...viewer.remarks, ...(player.failed ? [NO_PLAYBACK] : [])];
  byId("absent").replaceChildren(...remarks.map((remark) => element("li", {}, remark)));
}

function showTime() {
  const { data } = viewer;
  if (!data) return;
  byId("play").setAttribute("aria-label", player.playing ? "Pause" : "Play");
  byId("seek").value = player.time;
  byId("clock").textContent = seconds(player.time);
  byId("video").hidden = !player.withVideo;
  const settling = player.withVideo ? "The video has ended. The simulation settles." : "The simulation settles.";
  const during = player.loading ? "Loading the video" : player.withVideo ? "" : "No video";
  byId("phase").textContent = player.time > data.video_end + FRAME ? settling : during;
  drawOverlay(data, player.time, player.withVideo);
  viewer.movePlayheads(player.time);
}

function onViewerKey(event) {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("select")) return;
  const stride = event.shiftKey ? 10 * FRAME : FRAME;
  const actions = new Map([
    ["n", () => byId("next").click()],
    ["p", () => byId("previous").click()],
    ["f", () => document.querySelector("#steps .failed")?.click()],
    ["ArrowRight", () => player.jump(player.time + stride)],
    ["ArrowLeft", () => player.jump(player.time - stride)],
    [" ", !target.matches("button, [type=checkbox]") && (() => player.toggle())],
  ]);
  const action = actions.get(event.key);
  if (!action) return;
  event.preventDefault();
  action();
}

async function copyCommand() {
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(byId("command"));
  }
}

function connectViewer() {
  const on = (id, kind, listener) => byId(id).addEventListener(kind, listener);
  const close = () => byId("viewer").close();
  on("close", "click", close);
  on("viewer", "close", () => viewer.episode && !byId("viewer").open && leaveEpisode());
  on("viewer", "pointerdown", (event) => {
    const { left, right, top, bottom } = byId("viewer").getBoundingClientRect();
    if (event.target === byId("viewer") && (event.x < left || event.x > right || event.y < top || event.y > bottom)) close();
  });
  document.addEventListener("keydown", (event) => viewer.episode && onViewerKey(event));
  for (const id of ["play", "stage"]) on(id, "click", () => player.toggle());
  on("seek", "input", (event) => player.seek(event.target.valueAsNumber));
  on("speed", "change", (event) => { player.speed = player.video.playbackRate = Number(event.target.value); });
  on("layers", "change", showTime);
  on("copy", "click", copyCommand);
  on("video", "error", showRemarks);
  on("video", "loadedmetadata", ({ target }) => viewer.data?.size || setAspect(target.videoWidth, target.videoHeight));
  window.addEventListener("resize", () => {
    if (viewer.data) viewer.movePlayheads = showPlots(viewer.data, failureTime(viewer.episode, viewer.data), player);
    showTime();
  });
}

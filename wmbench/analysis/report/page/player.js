// One clock for the video, the overlay and the plots. It runs on after the video, while the scene settles.

class Player {
  constructor(video, onChange) {
    Object.assign(this, { video, onChange, time: 0, end: 0, speed: 1, playing: false, withVideo: false, failed: false });
    video.addEventListener("loadedmetadata", () => this.seek(this.time));
    video.addEventListener("error", () => {
      Object.assign(this, { withVideo: false, failed: true });
      onChange();
    });
  }

  load(address, end, time) {
    this.pause();
    Object.assign(this, { end, time: clamp(time, 0, end), withVideo: Boolean(address), failed: false });
    if (address) this.video.src = address;
    else this.video.removeAttribute("src");
    this.video.load();
    this.onChange();
  }

  get inVideo() {
    return this.withVideo && !this.video.ended && !(this.time >= this.video.duration);
  }

  seek(time) {
    this.time = clamp(time, 0, this.end);
    if (this.withVideo && this.video.readyState) this.video.currentTime = Math.min(this.time, this.video.duration);
    if (this.playing) this.follow();
    this.onChange();
  }

  play() {
    if (this.time >= this.end) this.seek(0);
    this.playing = true;
    this.follow();
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      const running = this.inVideo && !this.video.paused;
      this.time = running ? this.video.currentTime : this.time + ((now - before) / 1000) * this.speed;
      this.time = Math.min(this.time, this.end);
      before = now;
      if (this.time >= this.end) return this.pause();
      this.frame = requestAnimationFrame(tick);
      this.onChange();
    };
    tick();
  }

  follow() {
    this.video.playbackRate = this.speed;
    // A pause, or another episode, may come before the video has started.
    if (this.inVideo) this.video.play().catch(() => {});
    else this.video.pause();
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.playing = false;
    this.video.pause();
    this.onChange();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  jump(time) {
    this.pause();
    this.seek(time);
  }
}

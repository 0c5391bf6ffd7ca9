// The whole match in one strip: kills, health, behaviour and deaths, from top to bottom.

const ROWS = { kills: 2, health: 14, behaviour: 44, deaths: 56, axis: 77 };
const AXIS_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
const LABEL_WIDTH = 62;

class Timeline {
  #strip = document.createElement("canvas");
  #stripKey = "";

  constructor(canvas, match, seek, settle) {
    Object.assign(this, { canvas, match });
    const scrub = (event) => match.frames.length && seek(match.indexAt(this.#timeAt(event.offsetX)));
    // A finger may be about to scroll the page, so it seeks only once it has moved sideways, or on a tap.
    let from = null;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      from = event.pointerType === "touch" ? event : null;
      if (!from) scrub(event);
    };
    canvas.onpointermove = (event) => {
      if (from && Math.abs(event.x - from.x) > Math.max(Math.abs(event.y - from.y), 8)) from = null;
      if (event.buttons && !from) scrub(event);
    };
    canvas.onpointerup = (event) => {
      scrub(event);
      settle();
    };
  }

  get #secondsPerPixel() {
    return Math.max(this.match.end - this.match.start, 1) / Math.max(this.canvas.clientWidth - LABEL_WIDTH - 6, 1);
  }

  #timeAt(x) {
    return this.match.start + (x - LABEL_WIDTH) * this.#secondsPerPixel;
  }

  /** The strip is drawn again only when the match or the window has grown. */
  draw(time) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    const { start, end } = this.match;
    const perPixel = this.#secondsPerPixel;
    const xOf = (moment) => LABEL_WIDTH + (moment - start) / perPixel;
    const key = `${width} ${start} ${end}`;
    if (key !== this.#stripKey) {
      this.#stripKey = key;
      const strip = fitCanvas(this.#strip, this.canvas);
      this.#drawBands(strip, xOf(end));
      this.#drawTrials(strip, xOf);
      this.#drawLabels(strip, xOf, width);
    }
    const pen = fitCanvas(this.canvas);
    pen.drawImage(this.#strip, 0, 0, width, height);
    pen.fillStyle = colour("text");
    pen.fillRect(xOf(time) - 1, 0, 2, ROWS.axis - 8);
    this.canvas.ariaValueMin = start;
    this.canvas.ariaValueMax = end;
    this.canvas.ariaValueNow = time;
  }

  /** Each pixel shows the mean health and the commonest behaviour of the frames that it covers. */
  #drawBands(pen, right) {
    const { match } = this;
    for (let x = LABEL_WIDTH; x <= right; x++) {
      const first = match.indexAt(this.#timeAt(x));
      const frames = match.frames.slice(first, Math.max(match.indexAt(this.#timeAt(x + 1)), first + 1));
      const health = frames.reduce((sum, frame) => sum + clamp(frame.health, 0, 125), 0) / frames.length;
      const rise = (health / 125) * (ROWS.behaviour - ROWS.health - 2);
      pen.fillStyle = colour("health") + "38";
      pen.fillRect(x, ROWS.behaviour - 2 - rise, 1, rise);
      pen.fillStyle = colour("health") + "b0";
      pen.fillRect(x, ROWS.behaviour - 2 - rise, 1, 1);
      const [commonest] = [...Map.groupBy(frames, behaviourColour)].sort((a, b) => b[1].length - a[1].length);
      pen.fillStyle = commonest[0];
      if (commonest[1][0].behaviour) pen.fillRect(x, ROWS.behaviour, 1, 9);
      else if (x % 6 < 3) pen.fillRect(x, ROWS.behaviour + 4, 1, 1); // unknown
    }
  }

  #drawTrials(pen, xOf) {
    const ends = this.match.frames.filter((frame) => frame.won || frame.lost);
    const half = clamp(this.canvas.clientWidth / ends.length / 2, 0.7, 5);
    const mark = (x, tip, base, style) => {
      pen.fillStyle = style;
      pen.fill(new Path2D(`M${x} ${tip}L${x + half} ${base}H${x - half}Z`));
    };
    for (const frame of ends) {
      if (frame.won) mark(xOf(frame.time), ROWS.kills + 10, ROWS.kills, colour("kill"));
      if (frame.lost) mark(xOf(frame.time), ROWS.deaths, ROWS.deaths + 10, colour("death"));
    }
  }

  #drawLabels(pen, xOf, width) {
    Object.assign(pen, { font: "11px system-ui, sans-serif", textBaseline: "middle", textAlign: "left" });
    pen.fillStyle = colour("muted");
    for (const [label, y] of [["kills", 8], ["health", 29], ["behaviour", 48], ["deaths", 62]]) pen.fillText(label, 0, y);
    const step = AXIS_STEPS.find((seconds) => seconds / this.#secondsPerPixel > 80) ?? AXIS_STEPS.at(-1);
    pen.textAlign = "center";
    for (let time = Math.ceil(this.match.start / step) * step; xOf(time) < width - 24; time += step) {
      pen.fillText(clock(time), xOf(time), ROWS.axis);
    }
  }
}

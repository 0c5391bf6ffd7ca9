// This script draws the whole match in one strip: kills, health, behaviour and deaths, from top to bottom.

const ROWS = { kills: 2, health: 14, behaviour: 44, deaths: 56, axis: 77 };
const AXIS_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400];
const LABEL_WIDTH = 62;

class Timeline {
  #strip = document.createElement("canvas");
  #stripKey = "";

  /** `seek` is called with a frame's index as the reader drags, and `settle` when the drag ends. */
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

  /** Draws the strip with a cursor at `time`. The strip itself is redrawn only when the match or its width changes. */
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
    const ctx = fitCanvas(this.canvas);
    ctx.drawImage(this.#strip, 0, 0, width, height);
    ctx.fillStyle = colour("text");
    ctx.fillRect(xOf(time) - 1, 0, 2, ROWS.axis - 8);
    this.canvas.ariaValueMin = start;
    this.canvas.ariaValueMax = end;
    this.canvas.ariaValueNow = time;
  }

  /** Draws, in each column of pixels, the mean health and the commonest behaviour of the frames that it covers. */
  #drawBands(ctx, right) {
    const { match } = this;
    for (let x = LABEL_WIDTH; x <= right; x++) {
      const first = match.indexAt(this.#timeAt(x));
      const frames = match.frames.slice(first, Math.max(match.indexAt(this.#timeAt(x + 1)), first + 1));
      const health = frames.reduce((sum, frame) => sum + clamp(frame.health, 0, 125), 0) / frames.length;
      const rise = (health / 125) * (ROWS.behaviour - ROWS.health - 2);
      ctx.fillStyle = colour("health") + "38";
      ctx.fillRect(x, ROWS.behaviour - 2 - rise, 1, rise);
      ctx.fillStyle = colour("health") + "b0";
      ctx.fillRect(x, ROWS.behaviour - 2 - rise, 1, 1);
      const [commonest] = [...Map.groupBy(frames, behaviourColour)].sort((a, b) => b[1].length - a[1].length);
      ctx.fillStyle = commonest[0];
      if (commonest[1][0].behaviour) ctx.fillRect(x, ROWS.behaviour, 1, 9);
      else if (x % 6 < 3) ctx.fillRect(x, ROWS.behaviour + 4, 1, 1); // a dotted line marks an unknown behaviour
    }
  }

  #drawTrials(ctx, xOf) {
    const ends = this.match.frames.filter((frame) => frame.won || frame.lost);
    const half = clamp(this.canvas.clientWidth / ends.length / 2, 0.7, 5);
    const mark = (x, tip, base, style) => {
      ctx.fillStyle = style;
      ctx.fill(new Path2D(`M${x} ${tip}L${x + half} ${base}H${x - half}Z`));
    };
    for (const frame of ends) {
      if (frame.won) mark(xOf(frame.time), ROWS.kills + 10, ROWS.kills, colour("kill"));
      if (frame.lost) mark(xOf(frame.time), ROWS.deaths, ROWS.deaths + 10, colour("death"));
    }
  }

  #drawLabels(ctx, xOf, width) {
    Object.assign(ctx, { font: "11px system-ui, sans-serif", textBaseline: "middle", textAlign: "left" });
    ctx.fillStyle = colour("muted");
    for (const [label, y] of [["kills", 8], ["health", 29], ["behaviour", 48], ["deaths", 62]]) {
      ctx.fillText(label, 0, y);
    }
    const step = AXIS_STEPS.find((seconds) => seconds / this.#secondsPerPixel > 80) ?? AXIS_STEPS.at(-1);
    ctx.textAlign = "center";
    for (let time = Math.ceil(this.match.start / step) * step; xOf(time) < width - 24; time += step) {
      ctx.fillText(clock(time), xOf(time), ROWS.axis);
    }
  }
}

// This module draws the level and models with WebGL.

import { placement, projection } from "./maths.js";
import { polygon, VERTEX_SIZE } from "./shapes.js";

const NEAR = 2; // nothing nearer to the eye is drawn
const KINDS = ["floor", "ceiling", "wall", "ledge", "lintel", "deadly"];

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 extra;
uniform mat4 camera, model;
out vec3 place, facing;
out vec4 paint;
out float depth;
void main() {
  place = (model * vec4(position, 1)).xyz;
  facing = normalize(mat3(model) * normal);
  paint = extra;
  gl_Position = camera * vec4(place, 1);
  depth = gl_Position.w;
}`;

const FRAGMENT_HEAD = `#version 300 es
precision highp float;
in vec3 place, facing;
in vec4 paint;
in float depth;
out vec4 pixel;
float daylight() { return 0.72 + 0.28 * dot(facing, vec3(0.62, 0.34, 0.7)); }
vec3 hazy(vec3 colour) { return mix(colour, vec3(0.13, 0.17, 0.25), depth / (depth + 5000.0)); }
`;

// paint: the kind of surface, the height above its lower edge, the depth below its upper edge, and the storey.
const LEVEL_SHADER = `${FRAGMENT_HEAD}
void main() {
  int kind = int(paint.x + 0.5);
  if (kind == 3 && paint.y + paint.z < 12.0) kind = 0; // a seam between uneven floors is no ledge
  bool upright = abs(facing.z) < 0.1;
  vec2 flatPlace = upright ? vec2(abs(facing.x) > abs(facing.y) ? place.y : place.x, place.z) : place.xy;
  vec2 tile = flatPlace / (upright ? vec2(256, 128) : vec2(128));
  vec2 blur = fwidth(tile);
  vec2 seams = clamp((abs(fract(tile) - 0.5) - 0.488) / blur + 0.5, 0.0, 1.0) * clamp(1.0 - 6.0 * blur, 0.0, 1.0);
  float grain = fract(dot(floor(tile + 0.002), vec2(0.371, 0.613)));
  float shade = (1.0 - 0.3 * max(seams.x, seams.y)) * (0.95 + 0.1 * grain);
  vec2 patches = step(0.5, fract(flatPlace / 32.0 + 0.01)); // they show motion beside a wall that is very near
  shade *= 1.0 - 0.05 * abs(patches.x - patches.y) * clamp(1.0 - depth / 250.0, 0.0, 1.0);
  vec2 fromLamp = abs(fract(place.xy / 512.0) - 0.5);
  float pool = 1.0 - 2.0 * dot(fromLamp, fromLamp);

  vec3 colour;
  if (kind == 0) {
    colour = mix(vec3(0.44, 0.49, 0.56), vec3(0.62, 0.54, 0.42), paint.w) * (0.6 + 0.5 * pool) * shade * daylight();
  } else if (kind == 1) {
    bool isLamp = max(fromLamp.x, fromLamp.y) < 0.06;
    colour = isLamp ? vec3(1.0, 0.97, 0.86) : vec3(0.2, 0.23, 0.3) * (0.7 + 0.5 * pool) * shade;
  } else if (kind == 5) {
    colour = vec3(1.0, 0.25 + 0.3 * grain * pool, 0.05) * shade;
  } else {
    // The hue changes across the map, so that places can be told apart.
    float warmth = abs(fract((place.x + 0.6 * place.y) / 5000.0 + 0.25) * 2.0 - 1.0);
    vec3 hue = mix(vec3(0.42, 0.58, 0.7), vec3(0.76, 0.6, 0.47), warmth);
    colour = hue * shade * daylight();
    if (kind != 4) colour *= paint.y < 14.0 ? 0.45 : 0.68 + 0.42 * min(paint.y / 160.0, 1.0);
    if (kind == 3 && paint.z < 7.0) colour = vec3(0.95, 0.76, 0.25) * daylight();
  }
  pixel = vec4(hazy(colour), 1);
}`;

const MODEL_SHADER = `${FRAGMENT_HEAD}
uniform vec4 tint;
void main() {
  vec3 colour = paint.rgb * tint.rgb;
  pixel = vec4(mix(hazy(colour * (1.5 * daylight() - 0.35)), colour, paint.a), tint.a);
}`;

/** Returns the vertices of a level's surfaces, and of the top of each kill zone. */
function levelVertices({ surfaces, killZones }) {
  const deadly = killZones.map(({ x, y, z }) => [
    "deadly",
    [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ].map(([i, j]) => [x[i], y[j], z[1] + 1]),
  ]);
  return [...surfaces, ...deadly].flatMap(([kind, corners]) =>
    polygon(corners, (n) => {
      const z = corners[n][2];
      const [bottom, top] = corners.length === 4 ? [Math.min(n, 3 - n), Math.max(n, 3 - n)] : [n, n];
      return [KINDS.indexOf(kind), z - corners[bottom][2], corners[top][2] - z, 0.5 - 0.5 * Math.cos(z / 110)];
    }),
  );
}

export class Renderer {
  #gl;
  #programs;
  #meshes = {};
  #camera;
  #translucent = [];

  /** Uploads the `models`, which are vertices by name. Throws if the browser has no WebGL 2. */
  constructor(canvas, models) {
    const gl = (this.#gl = canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" }));
    if (!gl) throw new Error("This browser has no WebGL 2. Turn on its graphics acceleration, or use another.");
    this.#programs = { level: this.#compile(LEVEL_SHADER), model: this.#compile(MODEL_SHADER) };
    for (const [name, vertices] of Object.entries(models)) this.#upload(name, vertices);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    gl.frontFace(gl.CW); // the game's axes are left-handed
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    gl.clearColor(0.25, 0.28, 0.34, 1);
  }

  setLevel(level) {
    this.#upload("level", levelVertices(level));
  }

  /** Starts a picture with the level in it. The camera has `at`, `yaw`, `pitch` and `spread`. */
  begin(camera) {
    const gl = this.#gl;
    const ratio = Math.min(devicePixelRatio, 1.5);
    const [width, height] = [gl.canvas.clientWidth, gl.canvas.clientHeight].map(
      (side) => Math.round(side * ratio) || 1,
    );
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#camera = projection(camera, width / height, NEAR);
    this.#use("level");
    this.#drawMesh("level", this.#programs.level, placement([0, 0, 0]));
    this.#use("model");
  }

  /** Draws a model, with its colours multiplied by `tint`. One that is not opaque waits for `finish`. */
  draw(name, matrix, tint = [1, 1, 1], opacity = 1) {
    if (opacity < 1) this.#translucent.push([name, matrix, [...tint, opacity]]);
    else this.#drawTinted(name, matrix, [...tint, 1]);
  }

  /** Draws the models that have waited. What is drawn afterwards lies over all that came before. */
  finish() {
    const gl = this.#gl;
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    for (const each of this.#translucent.splice(0)) this.#drawTinted(...each);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
    gl.clear(gl.DEPTH_BUFFER_BIT);
  }

  #drawTinted(name, matrix, tint) {
    this.#gl.uniform4fv(this.#programs.model.tint, tint);
    this.#drawMesh(name, this.#programs.model, matrix);
  }

  #drawMesh(name, program, matrix) {
    const [gl, { array, count }] = [this.#gl, this.#meshes[name]];
    gl.uniformMatrix4fv(program.model, false, matrix);
    gl.bindVertexArray(array);
    gl.drawArrays(gl.TRIANGLES, 0, count);
  }

  #use(name) {
    const { program, camera } = this.#programs[name];
    this.#gl.useProgram(program);
    this.#gl.uniformMatrix4fv(camera, false, this.#camera);
  }

  #upload(name, vertices) {
    const gl = this.#gl;
    this.#meshes[name] = { array: gl.createVertexArray(), count: vertices.length / VERTEX_SIZE };
    gl.bindVertexArray(this.#meshes[name].array);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
    [3, 3, 4].forEach((size, location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * VERTEX_SIZE, 12 * location);
    });
  }

  #compile(fragmentSource) {
    const gl = this.#gl;
    const program = gl.createProgram();
    for (const [type, source] of [
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, fragmentSource],
    ]) {
      const shader = gl.createShader(type);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    const uniforms = ["camera", "model", "tint"].map((name) => [name, gl.getUniformLocation(program, name)]);
    return { program, ...Object.fromEntries(uniforms) };
  }
}

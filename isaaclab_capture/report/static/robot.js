// The robot in 3D. It is drawn only when the step, the camera or the size changes.
"use strict";

const SKY = 0xebf0f7;
const MARKED = 0xf22933;
const TRAIL = 0x2563e0;
const STAND_BACK = 1.15; // times the painter's distance, which leaves room for the trail
const CREASE = 0.7; // radians between two faces, beyond which their edge stays sharp

let threeLoading = null;
/** All views draw through one renderer, since a browser grants few WebGL contexts. */
let sharedRenderer = null;
/** The geometry of each part, for as long as that is loaded. */
const geometries = new WeakMap();

function loadThree() {
  threeLoading ??= new Promise((load, reject) => {
    const error = () => reject(new Error("Part of this report is missing. Run isaaclab-capture report again."));
    document.head.append(html("script", { src: document.querySelector("meta[name=three]").content, load, error }));
  });
  return threeLoading;
}

function renderer() {
  if (!sharedRenderer) {
    const canvas = html("canvas");
    const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
    if (!context) throw new Error("The robot can't be shown, since this browser has WebGL switched off.");
    sharedRenderer = new THREE.WebGLRenderer({ canvas, context });
    sharedRenderer.shadowMap.enabled = true;
  }
  return sharedRenderer;
}

function unpack(text, Kind = Float32Array) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index += 1) bytes[index] = letters.charCodeAt(index);
  return new Kind(bytes.buffer);
}

const colourOf = (channels) => new THREE.Color().setRGB(...channels, THREE.SRGBColorSpace);

function geometryOf(part) {
  if (!geometries.has(part)) {
    const geometry = new THREE.BufferGeometry();
    geometry.setAttribute("position", new THREE.BufferAttribute(unpack(part.vertices), 3));
    geometry.setIndex(new THREE.BufferAttribute(unpack(part.faces, part.isShort ? Uint16Array : Uint32Array), 1));
    geometries.set(part, part.body < 0 ? geometry : THREE.toCreasedNormals(geometry, CREASE));
  }
  return geometries.get(part);
}

/** With lines `spacing` apart on any terrain, which show that a followed robot moves. */
function groundMaterial(colour, spacing) {
  const material = new THREE.MeshLambertMaterial({ color: colourOf(colour), flatShading: true });
  material.side = THREE.DoubleSide;
  material.onBeforeCompile = (shader) => {
    shader.uniforms.spacing = { value: spacing };
    shader.vertexShader = `uniform float spacing; varying vec2 cell;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "$&\ncell = (modelMatrix * vec4(position, 1.0)).xy / spacing;",
    );
    shader.fragmentShader = `varying vec2 cell;\n${shader.fragmentShader}`.replace(
      "#include <color_fragment>",
      `$&
      vec2 width = fwidth(cell) + 1e-6;
      vec2 cover = max(1.0 - abs(cell - round(cell)) / width, 0.0) * max(1.0 - 4.0 * width, 0.0);
      diffuseColor.rgb *= 1.0 - 0.3 * max(cover.x, cover.y);`,
    );
  };
  return material;
}

/** One env's robot and ground as objects of three.js. */
class RobotScene {
  /** `parts` are those of its bodies and of the ground. */
  constructor(robot, motion, parts) {
    this.motion = motion;
    for (const name of ["position", "quaternion", "focus", "trail"]) this[name] = unpack(motion[name]);
    this.scene = new THREE.Scene();
    this.scene.background = new THREE.Color(SKY);
    this.scene.fog = new THREE.Fog(SKY);
    this.bodies = robot.bodies.map(() => new THREE.Group());
    this.scene.add(...this.bodies);
    const spacing = 2 ** Math.round(Math.log2(motion.distance / 4));
    for (const part of parts) this.addPart(part, spacing);
    if (robot.floor !== null) {
      const side = 2 * motion.reach;
      const plane = new THREE.PlaneGeometry(side, side, 16, 16);
      this.floor = new THREE.Mesh(plane, groundMaterial(robot.groundColour, spacing));
      this.floor.position.z = robot.floor;
      this.floor.receiveShadow = true;
      this.scene.add(this.floor);
    }
    const dot = new THREE.SphereGeometry(motion.distance / 260, 8, 6);
    this.dots = new THREE.InstancedMesh(dot, new THREE.MeshBasicMaterial({ color: TRAIL }), this.trail.length / 3);
    this.dots.frustumCulled = false;
    this.scene.add(this.dots);
    this.addLights();
  }

  addPart(part, spacing) {
    const isGround = part.body < 0;
    // A little lighter than it is, so that a black robot has some form too.
    const lifted = part.colour.map((channel) => 0.1 + 0.9 * channel);
    const color = part.body === this.motion.marked ? MARKED : colourOf(lifted);
    const material = isGround
      ? groundMaterial(part.colour, spacing)
      : new THREE.MeshStandardMaterial({ color, roughness: 0.5, side: THREE.DoubleSide });
    const mesh = Object.assign(new THREE.Mesh(geometryOf(part), material), {
      castShadow: !isGround,
      receiveShadow: isGround,
    });
    (isGround ? this.scene : this.bodies[part.body]).add(mesh);
  }

  addLights() {
    const { distance, azimuth } = this.motion;
    const sky = new THREE.HemisphereLight(0xffffff, 0x8a8f99, 1.75);
    sky.position.set(0, 0, 1);
    this.sun = Object.assign(new THREE.DirectionalLight(0xffffff, 1.65), { castShadow: true });
    this.toSun = direction(azimuth - 0.87, 1).multiplyScalar(2 * distance);
    const half = 0.7 * distance;
    const box = { left: -half, right: half, top: half, bottom: -half, near: 0, far: 6 * distance };
    Object.assign(this.sun.shadow.camera, box);
    this.sun.shadow.mapSize.set(1024, 1024);
    this.sun.shadow.radius = 2;
    this.scene.add(sky, this.sun, this.sun.target);
  }

  /** Put everything where it was at a row, and return the point to look at. */
  pose(row) {
    this.bodies.forEach((body, index) => {
      const place = row * this.bodies.length + index;
      const [w, x, y, z] = this.quaternion.subarray(4 * place);
      body.position.fromArray(this.position, 3 * place);
      body.quaternion.set(x, y, z, w);
    });
    const start = this.motion.starts.findLast((first) => first <= row);
    const shift = new THREE.Matrix4();
    this.dots.count = row - start + 1;
    for (let dot = 0; dot < this.dots.count; dot += 1) {
      this.dots.setMatrixAt(dot, shift.setPosition(...this.trail.subarray(3 * (start + dot), 3 * (start + dot + 1))));
    }
    this.dots.instanceMatrix.needsUpdate = true;
    const focus = new THREE.Vector3().fromArray(this.focus, 3 * row);
    this.sun.target.position.copy(focus);
    this.sun.position.copy(focus).add(this.toSun);
    return focus;
  }

  /** The ground fades out before it ends. */
  surround(target, distance) {
    this.floor?.position.setX(target.x).setY(target.y);
    Object.assign(this.scene.fog, { near: 1.5 * distance, far: Math.max(this.motion.reach * 0.6, 2.5 * distance) });
  }

  /** Free the GPU's copies. The geometries can be used again. */
  dispose() {
    this.scene.traverse((object) => [object.geometry, object.material, object].forEach((each) => each?.dispose?.()));
  }
}

function direction(azimuth, elevation) {
  const level = Math.cos(elevation);
  return new THREE.Vector3(level * Math.cos(azimuth), level * Math.sin(azimuth), Math.sin(elevation));
}

/** A part of a pane. It tells of each turn or zoom by hand with the event "orbit". */
class RobotView extends EventTarget {
  isFollowing = true;

  constructor(recording) {
    super();
    this.recording = recording;
    this.robot = recording.robot;
    this.canvas = html("canvas", { role: "img", "aria-label": "The robot. Drag to turn it, and scroll to zoom" });
    this.flaw = html("p", { class: "flaw", role: "status" });
    this.mark = html("p", { class: "marked" });
    this.notice = html("div", { class: "notice" }, this.robot.problem);
    this.follow = button("Follow the robot", "Follow", () => this.setFollowing(!this.isFollowing), { class: "chip" });
    const home = button("Reset the view", "Reset view", () => this.goHome(), { class: "chip" });
    const buttons = html("div", { class: "buttons" }, this.follow, home);
    const notes = html("div", { class: "notes" }, this.mark, this.flaw);
    this.element = html("div", { class: "robot" }, this.canvas, buttons, notes, this.notice);
    this.follow.setAttribute("aria-pressed", true);
    new ResizeObserver(() => this.invalidate()).observe(this.element);
  }

  /** Load what the env of `timeline` needs. A failure is shown in place of the robot, and the plots remain. */
  async prepare(timeline) {
    if (this.robot.problem || timeline.env === this.env) return;
    this.env = timeline.env;
    this.dispose();
    try {
      const motion = this.robot.envs[this.recording.envs.indexOf(timeline.env)];
      if (!motion) throw new Error("No step of this env has a pose that is finite.");
      const [, ...parts] = await Promise.all([loadThree(), ...[this.robot.shapes, ...motion.tiles].map(loadData)]);
      renderer();
      this.stage = new RobotScene(this.robot, motion, [...parts.flat(), ...motion.varied]);
      this.focus = null;
      this.notice.textContent = "";
      this.mark.textContent = motion.marked === null ? "" : this.robot.bodies[motion.marked];
    } catch (error) {
      this.notice.textContent = error.message;
    }
  }

  dispose() {
    this.stage?.dispose();
    this.stage = null;
  }

  show({ timeline, step }) {
    if (!this.stage) return;
    const { rows } = timeline.block;
    this.row = Math.max(lastAtMost(rows, (row) => row.step, step), 0);
    const [reason, source] = this.stage.motion.flaws[this.row] ?? [];
    const held = reason && timeline.describe(rows[source], rows[source].step)[0];
    this.flaw.textContent = reason ? `This step's pose ${reason}. Shown: that of ${held}.` : "";
    const [before, focus] = [this.focus, this.stage.pose(this.row)];
    this.focus = focus;
    if (!before) this.goHome();
    else if (this.isFollowing) this.shift(focus.clone().sub(before));
    this.invalidate();
  }

  shift(by) {
    this.camera.position.add(by);
    this.controls.target.add(by);
  }

  setFollowing(isFollowing) {
    this.isFollowing = isFollowing;
    this.follow.setAttribute("aria-pressed", isFollowing);
    if (isFollowing && this.stage) this.shift(this.focus.clone().sub(this.controls.target));
    this.invalidate();
  }

  /** Where the camera stands, measured from where it stands at first, so that two views can share it. */
  get orbit() {
    const offset = this.camera.position.clone().sub(this.controls.target);
    const { azimuth, distance } = this.stage.motion;
    const turn = Math.atan2(offset.y, offset.x) - azimuth;
    return { turn, elevation: Math.asin(offset.z / offset.length()), back: offset.length() / distance };
  }

  set orbit({ turn, elevation, back }) {
    const { azimuth, distance } = this.stage.motion;
    const offset = direction(azimuth + turn, elevation).multiplyScalar(back * distance);
    this.camera.position.copy(this.controls.target).add(offset);
    this.invalidate();
  }

  goHome() {
    if (!this.stage) return;
    if (!this.camera) {
      this.camera = new THREE.PerspectiveCamera();
      this.camera.up.set(0, 0, 1);
      this.controls = new THREE.OrbitControls(this.camera, this.canvas);
      this.canvas.style.touchAction = "pan-y"; // or a phone could not scroll past it
      this.controls.addEventListener("change", () => this.stage && this.orbited());
    }
    const { distance, reach } = this.stage.motion;
    Object.assign(this.controls, { minDistance: distance / 10, maxDistance: reach / 2.5 });
    this.controls.target.copy(this.focus);
    this.orbit = { turn: 0, elevation: this.robot.elevation, back: STAND_BACK };
    this.orbited();
  }

  orbited() {
    this.invalidate();
    this.dispatchEvent(new Event("orbit"));
  }

  /** Draw at the next frame. Play doesn't wait for that, so slow graphics thin it out and don't slow it. */
  invalidate() {
    if (this.isDue) return;
    this.isDue = true;
    this.element.setAttribute("aria-busy", true);
    requestAnimationFrame(() => {
      this.isDue = false;
      this.element.setAttribute("aria-busy", false);
      if (this.stage && this.focus && this.element.clientWidth && this.element.clientHeight) this.draw();
    });
  }

  draw() {
    const { canvas, camera, stage } = this;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * ratio));
    const distance = camera.position.distanceTo(this.controls.target);
    // The narrower side has the field of view, so that the robot fits either way.
    const lens = { aspect: width / height, zoom: Math.min(width / height, 1), fov: this.robot.fieldOfView };
    Object.assign(camera, lens, { near: distance / 20, far: 2 * stage.motion.reach }).updateProjectionMatrix();
    camera.lookAt(this.controls.target);
    stage.surround(this.controls.target, distance);
    const drawn = renderer().domElement;
    if (drawn.width !== width || drawn.height !== height) renderer().setSize(width, height, false);
    renderer().render(stage.scene, camera);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d").drawImage(drawn, 0, 0);
  }
}

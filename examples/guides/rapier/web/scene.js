// The picture, in three.js.
import * as THREE from 'three';
import { hull, wheelRadius, wheels } from './physics.js';

/**
 * @import { Pose, Route } from 'racekit/thin'
 * @import { Patch } from './ground.js'
 */

/** @typedef {{pose: Pose, ghost: boolean, steering: number, braking: boolean}} Look */

const sky = 0x9cc9ee, surfaces = { tarmac: 0x565b66, dirt: 0xa9794a, grass: 0x5f9a48 };
const paints = [0xe23d3d, 0x2f7de1, 0xf5c431, 0xf2f2f2, 0x9a52d6, 0xf0862b, 0x22c2b0, 0xee7fb5];

/** The boost pad, on the first straight: see main.go. */
const pad = { distance: 40, length: 8, offset: 3, width: 5 };

/** @type {(colour: number) => THREE.MeshLambertMaterial} */
const matt = color => new THREE.MeshLambertMaterial({ color, side: THREE.DoubleSide });

/**
 * @param {THREE.Object3D} parent
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.Material} material
 * @param {Partial<THREE.Vector3Like>} place
 */
function add(parent, geometry, material, { x = 0, y = 0, z = 0 }) {
  const mesh = new THREE.Mesh(geometry, material);
  mesh.position.set(x, y, z);
  mesh.castShadow = mesh.receiveShadow = true;
  parent.add(mesh);
  return mesh;
}

export class Scene {
  #renderer;
  #scene = new THREE.Scene();
  #camera = new THREE.PerspectiveCamera(60, 1, 1, 700);
  #sun = new THREE.DirectionalLight(0xffffff, 2);
  #track = new THREE.Group();
  /** @type {Model[]} */
  #models = [];
  /** The way that the camera faces, which trails the car's. */
  #facing = new THREE.Vector3(0, 0, 1);

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = this.#sun.castShadow = true;
    Object.assign(this.#sun.shadow.camera, { left: -40, right: 40, top: 40, bottom: -40 });
    this.#sun.shadow.mapSize.set(1024, 1024);
    this.#sun.shadow.normalBias = 0.1;
    this.#scene.background = new THREE.Color(sky);
    this.#scene.fog = new THREE.Fog(sky, 120, 600);
    this.#scene.add(new THREE.HemisphereLight(0xffffff, 0x556644, 1.4), this.#sun, this.#sun.target, this.#track);
  }

  /**
   * @param {Patch[]} ground
   * @param {Route} route
   */
  build(ground, route) {
    const track = this.#track;
    for (const mesh of /** @type {THREE.Mesh<THREE.BufferGeometry, THREE.Material>[]} */ (track.children)) {
      mesh.geometry.dispose();
      mesh.material.dispose();
    }
    track.clear();
    for (const { surface, corners } of ground) {
      const geometry = new THREE.BufferGeometry().setAttribute('position', new THREE.BufferAttribute(corners, 3));
      geometry.computeVertexNormals();
      add(track, geometry, matt(surfaces[surface]), {}).castShadow = false;
    }
    add(track, new THREE.BoxGeometry(pad.width, 0.04, pad.length), matt(0x27e5ff), { x: pad.offset, z: pad.distance });

    const { width } = route.line[0], white = matt(0xffffff), post = new THREE.CylinderGeometry(0.15, 0.15, 1.2);
    add(track, new THREE.BoxGeometry(width, 0.04, 1), white, { z: 2.6 });
    for (const [i, point] of route.line.entries()) {
      const next = route.line[(i + 1) % route.line.length], left = new THREE.Vector3(next.z - point.z, 0, point.x - next.x).setLength(point.width / 2);
      for (const side of [-1, 1]) add(track, post, i % 2 ? white : matt(0xe23d3d), { x: point.x + side * left.x, y: point.y + 0.6, z: point.z + side * left.z });
    }
  }

  /**
   * @param {Look[]} cars
   * @param {number} followed
   * @param {number} seconds since the last picture
   */
  draw(cars, followed, seconds) {
    while (this.#models.length < cars.length) this.#models.push(new Model(this.#scene, paints[this.#models.length % paints.length]));
    this.#models.forEach((model, car) => model.show(cars[car]));

    const { position, quaternion } = this.#models[followed].group, camera = this.#camera;
    this.#facing.lerp(new THREE.Vector3(0, 0, 1).applyQuaternion(quaternion).setY(0), 1 - Math.exp(-5 * seconds)).normalize();
    camera.position.copy(position).addScaledVector(this.#facing, -9).y += 4;
    camera.lookAt(position.clone().addScaledVector(this.#facing, 8));
    this.#sun.target.position.copy(position);
    this.#sun.position.set(30, 60, -20).add(position);

    const size = this.#renderer.getSize(new THREE.Vector2());
    if (size.x !== innerWidth || size.y !== innerHeight) this.#renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
    this.#renderer.render(this.#scene, camera);
  }
}

class Model {
  group = new THREE.Group();
  #paint;
  #lights = new THREE.MeshBasicMaterial();
  #wheels;

  /**
   * @param {THREE.Scene} scene
   * @param {number} colour
   */
  constructor(scene, colour) {
    const dark = matt(0x1d2129), tyre = new THREE.CylinderGeometry(wheelRadius, wheelRadius, 0.35).rotateZ(Math.PI / 2);
    this.#paint = new THREE.MeshLambertMaterial({ color: colour, transparent: true });
    add(this.group, new THREE.BoxGeometry(hull.width, hull.height, hull.length), this.#paint, { y: hull.middle });
    add(this.group, new THREE.BoxGeometry(1.5, 0.45, 1.8), dark, { y: hull.middle + 0.5, z: -0.3 });
    for (const x of [-0.6, 0.6]) add(this.group, new THREE.BoxGeometry(0.45, 0.18, 0.05), this.#lights, { x, y: hull.middle + 0.1, z: -hull.length / 2 });
    this.#wheels = wheels.map(({ x, z }) => add(this.group, tyre, dark, { x, y: wheelRadius, z }));
    scene.add(this.group);
  }

  /** @param {Look | undefined} look */
  show(look) {
    this.group.visible = Boolean(look);
    if (!look) return;
    this.group.position.copy(look.pose.pos);
    this.group.quaternion.copy(look.pose.rot);
    this.#paint.opacity = look.ghost ? 0.4 : 1;
    this.#lights.color.set(look.braking ? 0xff2a1a : 0x4a0d0d);
    for (const wheel of this.#wheels) wheel.rotation.y = wheel.position.z > 0 ? look.steering : 0;
  }
}

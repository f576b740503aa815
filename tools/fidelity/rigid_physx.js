// Plays cases of a rigid body in PhysX 4.1, the version that Unity has. It reads a list of scenarios
// from standard input, and writes their paths.

import {readFileSync} from "node:fs";
import {createRequire} from "node:module";
import {stdin, stdout} from "node:process";
import {json} from "node:stream/consumers";

/** @typedef {Record<string, any>} Json */

const USUAL_FRICTION = 0.6;

const vector = (/** @type {number[]} */ [x, y, z]) => ({x, y, z});
const pose = (/** @type {number[]} */ at) => ({translation: vector(at), rotation: {x: 0, y: 0, z: 0, w: 1}});

/** Plays scenarios in PhysX, set up as Unity sets up a rigid body whose rotation is frozen. */
class Engine {
  /** @param {any} px The loaded module. */
  constructor(px) {
    const version = px.PX_PHYSICS_VERSION;
    const foundation = px.PxCreateFoundation(version, new px.PxDefaultAllocator(), new px.PxDefaultErrorCallback());
    this.px = px;
    this.scale = new px.PxTolerancesScale();
    this.physics = px.PxCreatePhysics(version, foundation, this.scale, false, null);
    this.cooking = px.PxCreateCooking(version, foundation, new px.PxCookingParams(this.scale));
  }

  /** @param {any} actor @param {any} geometry @param {Json} material */
  attach(actor, geometry, {friction = USUAL_FRICTION, bounciness = 0}) {
    const flags = new this.px.PxShapeFlags(this.px.PxShapeFlag.eSIMULATION_SHAPE.value);
    const surface = this.physics.createMaterial(friction, friction, bounciness);
    const shape = this.physics.createShape(geometry, surface, true, flags);
    // Meets every other shape, and may be swept.
    shape.setSimulationFilterData({word0: 1, word1: 1, word2: 0, word3: 1 << 6});
    actor.attachShape(shape);
    return shape;
  }

  /** @param {Json} solid */
  cook({convex, mesh}) {
    const {px, cooking, physics} = this;
    const points = new px.PxVec3Vector();
    for (const point of convex ?? mesh.vertices) points.push_back(vector(point));
    const scale = new px.PxMeshScale(vector([1, 1, 1]), pose([]).rotation);
    if (convex) {
      return new px.PxConvexMeshGeometry(cooking.createConvexMesh(points, physics), scale, new px.PxConvexMeshGeometryFlags(1));
    }
    const indices = new px.PxU16Vector();
    for (const index of mesh.triangles.flat()) indices.push_back(index);
    return new px.PxTriangleMeshGeometry(cooking.createTriMeshExt(points, indices, physics), scale, new px.PxMeshGeometryFlags(0));
  }

  /** @param {Json} solid */
  makeSolid(solid) {
    const {px} = this;
    const {min = [0, 0, 0], max = [0, 0, 0]} = solid.box ?? {};
    const centre = [0, 1, 2].map((axis) => (min[axis] + max[axis]) / 2);
    const actor = this.physics[solid.velocity ? "createRigidDynamic" : "createRigidStatic"](pose(centre));
    if (solid.velocity) actor.setRigidBodyFlag(px.PxRigidBodyFlag.eKINEMATIC, true);
    const half = vector(centre.map((part, axis) => max[axis] - part));
    this.attach(actor, solid.box ? new px.PxBoxGeometry(half) : this.cook(solid), solid);
    return {actor, centre, velocity: solid.velocity};
  }

  /** @param {Json} hero @param {number[]} centre */
  makeBody({body: {box, capsule}, mover}, centre) {
    const {px} = this;
    const actor = this.physics.createRigidDynamic(pose(centre));
    const half = box ? 0 : capsule.height / 2 - capsule.radius;
    if (box) {
      this.attach(actor, new px.PxBoxGeometry(vector(box.map((/** @type {number} */ size) => size / 2))), mover);
    } else if (half === 0) {
      this.attach(actor, new px.PxSphereGeometry(capsule.radius), mover);
    } else {
      const upright = {translation: vector([0, 0, 0]), rotation: {x: 0, y: 0, z: Math.SQRT1_2, w: Math.SQRT1_2}};
      this.attach(actor, new px.PxCapsuleGeometry(capsule.radius, half), mover).setLocalPose(upright);
    }
    actor.setMass(mover.mass);
    actor.setMassSpaceInertiaTensor(vector([0, 0, 0]));
    actor.setLinearDamping(mover.linear_damping);
    actor.setSleepThreshold(0);
    actor.setRigidBodyFlag(px.PxRigidBodyFlag.eENABLE_CCD, mover.continuous);
    return actor;
  }

  /** The feet and the velocity in every row. @param {Json} scenario @returns {number[][]} */
  path({clock, params, world, actors: {hero}}) {
    const scene = this.physics.createScene(this.px.getDefaultSceneDesc(this.scale, 0, null));
    scene.setGravity(vector([0, -9.81 * hero.mover.gravity_scale, 0]));
    const solids = world.solids.map((/** @type {Json} */ solid) => this.makeSolid(solid));
    const lift = (hero.body.box?.[1] ?? hero.body.capsule.height) / 2;
    const body = this.makeBody(hero, [hero.position[0], hero.position[1] + lift, hero.position[2]]);
    for (const {actor} of [...solids, {actor: body}]) scene.addActor(actor, null);
    const rows = [];
    let move = [0, 0];
    for (let frame = 0; frame <= clock.frames; frame++) {
      const {x, y, z} = body.getGlobalPose().translation;
      const vel = body.getLinearVelocity();
      rows.push([x, y - lift, z, vel.x, vel.y, vel.z, 0]);
      const changes = hero.input.filter((/** @type {Json} */ change) => change.frame === frame);
      for (const change of changes) move = change.move ?? move;
      steer(body, params, move, changes.some((/** @type {Json} */ change) => change.jump), 1 / clock.hz);
      for (const {actor, centre, velocity} of solids) {
        const reached = (/** @type {number} */ axis) => centre[axis] + (velocity[axis] * (frame + 1)) / clock.hz;
        if (velocity) actor.setKinematicTarget(pose([0, 1, 2].map(reached)));
      }
      scene.simulate(1 / clock.hz, true);
      scene.fetchResults(true);
    }
    for (const {actor} of [...solids, {actor: body}]) actor.release();
    scene.release();
    return rows;
  }
}

/**
 * The parameters tell which of the three scripts a scenario has.
 * @param {any} body @param {Json} params @param {number[]} move @param {boolean} jumps @param {number} dt
 */
function steer(body, params, move, jumps, dt) {
  const [x, z] = move.map((part) => part * params.speed);
  const vel = body.getLinearVelocity();
  const centre = vector([0, 0, 0]);
  if (params.jump_velocity) {
    body.setLinearVelocity({x, y: jumps ? params.jump_velocity : vel.y, z}, true);
    return;
  }
  if (params.gain) {
    body.applyForce({x: (x - vel.x) * params.gain, y: 0, z: (z - vel.z) * params.gain}, centre);
  } else if (x !== 0 || z !== 0) {
    const at = body.getGlobalPose().translation;
    body.setGlobalPose(pose([at.x + x * dt, at.y, at.z + z * dt]), true);
  }
  if (jumps) body.applyImpulse(vector([0, params.jump_impulse, 0]), centre);
}

const cases = /** @type {Json[]} */ (await json(stdin));
const require = createRequire(import.meta.url);
const build = require.resolve("@cocos/physx/builds/physx.release.wasm.js");
require(build)({wasmBinary: readFileSync(build.replace(/js$/, "wasm"))}).then((/** @type {any} */ px) => {
  const engine = new Engine(px);
  stdout.write(JSON.stringify(cases.map((one) => engine.path(one))));
});

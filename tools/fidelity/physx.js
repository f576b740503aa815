// Plays a case with PhysX's capsule controller. This build of PhysX is made for a browser.

import loadPhysX from "./node_modules/physx-js-webidl/physx-js-webidl.mjs";

const px = await loadPhysX();
const version = px.PHYSICS_VERSION;
const errors = new px.PxDefaultErrorCallback();
const foundation = px.CreateFoundation(version, new px.PxDefaultAllocator(), errors);
const scale = new px.PxTolerancesScale();
const physics = px.CreatePhysics(version, foundation, scale);
const cooking = new px.PxCookingParams(scale);
const dispatcher = px.DefaultCpuDispatcherCreate(0);
const material = physics.createMaterial(0, 0, 0);

/** @param {any} data PhysX's view of an array. @param {any} array @param {number} count */
function lend(data, array, count) {
  Object.assign(data, {count, stride: 12, data: array.begin()});
  return data;
}

/** @param {any} data @param {number[][]} points */
function lendPoints(data, points) {
  const array = new px.PxArray_PxVec3();
  for (const point of points) array.pushBack(new px.PxVec3(...point));
  return lend(data, array, points.length);
}

/** @param {any} solid @returns {[any, number[]]} Its geometry and centre. */
function geometryOf({box, convex, mesh}) {
  if (box) {
    const half = box.max.map((high, axis) => (high - box.min[axis]) / 2);
    return [new px.PxBoxGeometry(...half), box.min.map((low, axis) => low + half[axis])];
  }
  if (convex) {
    const hull = new px.PxConvexMeshDesc();
    hull.points = lendPoints(hull.points, convex);
    hull.flags = new px.PxConvexFlags(px.PxConvexFlagEnum.eCOMPUTE_CONVEX);
    return [new px.PxConvexMeshGeometry(px.CreateConvexMesh(cooking, hull)), [0, 0, 0]];
  }
  const indices = new px.PxArray_PxU32();
  for (const index of mesh.triangles.flat()) indices.pushBack(index);
  const surface = new px.PxTriangleMeshDesc();
  surface.points = lendPoints(surface.points, mesh.vertices);
  surface.triangles = lend(surface.triangles, indices, mesh.triangles.length);
  return [new px.PxTriangleMeshGeometry(px.CreateTriangleMesh(cooking, surface)), [0, 0, 0]];
}

/** @param {any[]} solids */
function sceneOf(solids) {
  const settings = new px.PxSceneDesc(scale);
  settings.cpuDispatcher = dispatcher;
  settings.filterShader = px.DefaultFilterShader();
  const scene = physics.createScene(settings);
  for (const solid of solids) {
    const [geometry, centre] = geometryOf(solid);
    const pose = new px.PxTransform(new px.PxVec3(...centre), new px.PxQuat(0, 0, 0, 1));
    const actor = physics.createRigidStatic(pose);
    actor.attachShape(physics.createShape(geometry, material, true));
    scene.addActor(actor);
  }
  return scene;
}

/** @param {any} manager @param {any} hero */
function controllerOf(manager, {position: [x, y, z], body: {capsule}, mover}) {
  const settings = Object.assign(new px.PxCapsuleControllerDesc(), {
    radius: capsule.radius,
    height: capsule.height - 2 * capsule.radius,
    position: new px.PxExtendedVec3(x, y + capsule.height / 2, z),
    slopeLimit: Math.cos((mover.slope_limit * Math.PI) / 180),
    stepOffset: mover.step_offset,
    contactOffset: mover.skin_width,
    climbingMode: px.PxCapsuleClimbingModeEnum.eCONSTRAINED,
    nonWalkableMode: px.PxControllerNonWalkableModeEnum.ePREVENT_CLIMBING,
    material,
  });
  return manager.createController(settings);
}

/** @param {any} scenario @returns {number[][]} */
export function play({clock, params, world, actors: {hero}}) {
  const scene = sceneOf(world.solids);
  const manager = px.CreateControllerManager(scene);
  const controller = controllerOf(manager, hero);
  const filters = new px.PxControllerFilters();
  const motion = new px.PxVec3();
  const dt = 1 / clock.hz;
  const held = {move: [0, 0], jump: false};
  const rows = [[...hero.position, 0, 0, 0, 0]];
  let rise = 0;
  let grounded = false;
  for (let frame = 0; frame < clock.frames; ++frame) {
    const wasHeld = held.jump;
    Object.assign(held, ...hero.input.filter((entry) => entry.frame === frame));
    if (grounded && rise < 0) rise = -2;
    if (grounded && held.jump && !wasHeld) rise = params.jump_velocity;
    rise -= params.gravity * dt;
    const [across, along] = held.move.map((part) => part * params.speed * dt);
    Object.assign(motion, {x: across, y: rise * dt, z: along});
    const met = controller.move(motion, hero.mover.min_move_distance, dt, filters);
    grounded = met.isSet(px.PxControllerCollisionFlagEnum.eCOLLISION_DOWN);
    const {x, y, z} = controller.getPosition();
    const feet = [x, y - hero.body.capsule.height / 2, z];
    rows.push([...feet, ...feet.map((part, axis) => (part - rows[frame][axis]) / dt), +grounded]);
  }
  manager.release();
  scene.release();
  return rows;
}

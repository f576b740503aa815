// A run's draw lists, read from the JSON that lib/feelbench/draw/drawing.cpp writes.

/** @typedef {[number, number, number]} Vec3 A point in the world. In 2D, z is 0. */
/** @typedef {[Vec3, Vec3]} View A point lies right and up by its dot products with these. */
/**
 * @typedef {"solid" | "one_way" | "trigger" | "marker" | "actor" | "body_part" | "replica" |
 *   "hurtbox" | "hitbox" | "camera" | "dead_zone" | "hard_limit"} Role As in kernel/draw_list.hpp.
 */
/**
 * @typedef {object} Shape The convex hull of some points.
 * @property {Vec3[]} points Relative to a geom's position.
 * @property {Record<string, number[]>} [outlines] By view, the indices of the points on the
 *   outline. Without it the shape is flat, and its points are in order.
 * @property {number[]} [lid] Likewise, of its top face.
 */
/**
 * @typedef {object} Terrain The grid, as an image that lies in the world.
 * @property {Vec3} corner The top left one.
 * @property {Vec3} across One column.
 * @property {Vec3} down One row.
 * @property {string[]} rows
 */
/**
 * @typedef {[label: number, shape: number, x: number, y: number, z: number,
 *   facing?: number, state?: string, events?: string]} PackedGeom
 */
/**
 * @typedef {object} PackedDrawing
 * @property {2 | 3} dims
 * @property {string} unit
 * @property {Record<string, View>} views
 * @property {string[]} usual_views Those that suit the run, the best first.
 * @property {Terrain | null} terrain
 * @property {[role: Role, name: string][]} labels
 * @property {Shape[]} shapes
 * @property {PackedGeom[]} level All that never moves.
 * @property {[frame: number, time: number, geoms: PackedGeom[]][]} frames
 */
/**
 * @typedef {object} Geom
 * @property {Role} role
 * @property {string} name
 * @property {Shape} shape
 * @property {Vec3} position
 * @property {number} facing In degrees. This, `state` and `events` are an actor's.
 * @property {string} state
 * @property {string} events
 */
/** @typedef {{frame: number, time: number, geoms: Geom[]}} Row */
/**
 * @typedef {object} Trajectory An actor, a replica or a camera through the run.
 * @property {string} name
 * @property {Role} role
 * @property {Geom[]} geoms One for each row.
 */

/** @type {(packed: PackedDrawing, geoms: PackedGeom[]) => Geom[]} */
const unpack = ({labels, shapes}, geoms) =>
  geoms.map(([label, shape, x, y, z, facing = 0, state = "", events = ""]) => {
    const [role, name] = labels[label];
    return {role, name, shape: shapes[shape], position: [x, y, z], facing, state, events};
  });

export class Drawing {
  /** @type {Row[]} */
  rows = [];

  /** @param {PackedDrawing} packed */
  constructor(packed) {
    this.dims = packed.dims;
    this.unit = packed.unit;
    this.views = new Map(packed.usual_views.map((name) => [name, packed.views[name]]));
    this.terrain = packed.terrain;
    this.level = unpack(packed, packed.level);
    const first = unpack(packed, packed.frames[0][2]);
    /** @type {(wanted: Role) => Trajectory[]} */
    const trajectories = (wanted) =>
      first.filter(({role}) => role === wanted).map(({name, role}) => ({name, role, geoms: []}));
    this.actors = trajectories("actor");
    this.bodies = [...this.actors, ...trajectories("replica")];
    this.cameras = trajectories("camera");
    this.byName = new Map([...this.cameras, ...this.bodies].map((each) => [each.name, each]));
    this.append(packed);
  }

  /**
   * Adds later frames, in place of any that they overlap.
   * @param {PackedDrawing} packed
   */
  append(packed) {
    this.rows.length = this.rows.findLastIndex(({frame}) => frame < packed.frames[0][0]) + 1;
    for (const {geoms} of this.byName.values()) geoms.length = this.rows.length;
    for (const [frame, time, packedGeoms] of packed.frames) {
      const geoms = unpack(packed, packedGeoms);
      this.rows.push({frame, time, geoms});
      for (const geom of geoms) {
        const trajectory = this.byName.get(geom.name);
        if (trajectory?.role === geom.role) trajectory.geoms.push(geom);
      }
    }
  }

  /**
   * The last row at or before a frame or a time, or else the first.
   * @param {"frame" | "time"} key
   * @param {number} wanted
   */
  rowAt(key, wanted) {
    let [low, high] = [0, this.rows.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.rows[middle][key] <= wanted + 1e-6) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

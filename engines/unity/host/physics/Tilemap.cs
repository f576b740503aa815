using System;
using System.Collections.Generic;
using System.Linq;
using Feelbench;
using UnityEngine.Serialization;

namespace UnityEngine
{
    public class GridLayout : Behaviour
    {
        public Vector3 cellSize => Grid?.Step ?? Vector3.one;
        internal Grid? Grid => GetComponentInParent<Grid>();

        public Vector3 CellToWorld(Vector3Int cellPosition) => transform.TransformPoint(Vector3.Scale(cellPosition, cellSize));
        public Vector3 GetCellCenterWorld(Vector3Int position) => transform.TransformPoint(Vector3.Scale(position + new Vector3(0.5f, 0.5f), cellSize));

        public Vector3Int WorldToCell(Vector3 worldPosition) => Vector3Int.FloorToInt((Vector2)transform.InverseTransformPoint(worldPosition) / cellSize);
    }

    public sealed class Grid : GridLayout
    {
        [SerializeField] private Vector3 m_CellSize = Vector3.one;
        [SerializeField] private Vector3 m_CellGap;
        [SerializeField, FormerlySerializedAs("m_CellLayout")] internal int Layout;

        internal Vector3 Step => m_CellSize + m_CellGap;
    }
}

namespace UnityEngine.Tilemaps
{
    /// <summary>Its tiles are as they were saved: scripts can look for them, but not paint.</summary>
    public sealed class Tilemap : GridLayout
    {
        public Color color { get; set; } = Color.white;

        public bool HasTile(Vector3Int position) => TileShapes.Of(this).Cells.Contains(position);
    }

    public sealed class TilemapCollider2D : Collider2D
    {
        private protected override void AddShapes(List<Shape> shapes)
        {
            if (GetComponent<Tilemap>() is not { } map) return;
            if (map.Grid is { Layout: not 0 }) World.Now.Stage.NoteUnreadable(this, "its grid is not rectangular");
            TileShapes tiles = TileShapes.Of(map);
            if (tiles.HasTracedShapes && World.Now.Stage.ExploresLevel)
                World.Now.Faults.Warn(Place, $"Unity traces the shapes of {name}'s tiles from their pictures, but here each fills its cell; a CompositeCollider2D would save the true ones");
            shapes.AddRange(tiles.Outlines.Select(outline => new Shape(Placed(outline), 0, Native.ShapeKind.Polygon)));
        }
    }

    /// <summary>What a saved tilemap collides with, in its own space.</summary>
    internal sealed class TileShapes
    {
        private const int NoCollider = 0, SpriteCollider = 1;

        private static readonly Dictionary<Document, TileShapes> Known = [];

        private TileShapes(Node map, Vector2 step)
        {
            Vector2 anchor = map["m_TileAnchor"].Vector;
            Dictionary<Node, Vector2[][]> sprites = [];
            List<Vector3Int> full = [];
            foreach (Node entry in map["m_Tiles"].Items)
            {
                Node tile = entry["second"];
                Vector3Int cell = Vector3Int.RoundToInt(entry["first"].Vector);
                Cells.Add(cell);
                long kind = tile.Has("m_ColliderType") ? tile["m_ColliderType"].Int : tile["m_AllTileFlags"].Long >> 30 & 3;
                Node sprite = map["m_TileSpriteArray"][tile["m_TileSpriteIndex"].Int]["m_Data"];
                if (kind == NoCollider || (kind == SpriteCollider && sprite.Id == 0)) continue;
                if (!sprites.TryGetValue(sprite, out Vector2[][]? drawn)) sprites[sprite] = drawn = kind == SpriteCollider ? DrawnShape(sprite) : [];
                HasTracedShapes |= kind == SpriteCollider && drawn.Length == 0;
                if (drawn.Length == 0) full.Add(cell);
                Node turn = map["m_TileMatrixArray"][tile["m_TileMatrixIndex"].Int]["m_Data"];
                Vector2 Turned(Vector2 point) => !turn.Has("e00") ? point : new(
                    turn["e00"].Float * point.x + turn["e01"].Float * point.y + turn["e03"].Float,
                    turn["e10"].Float * point.x + turn["e11"].Float * point.y + turn["e13"].Float);
                Outlines.AddRange(drawn.Select(path => Array.ConvertAll(path, point => Turned(point) + ((Vector2)(Vector3)cell + anchor) * step)));
            }
            // As in Unity, each tile is a box of its own, with the seams that a sliding box can catch on.
            foreach (Vector2 corner in full.Select(cell => ((Vector2)(Vector3)cell + anchor - Vector2.one / 2) * step))
                Outlines.Add([corner, corner + step * Vector2.right, corner + step, corner + step * Vector2.up]);
        }

        public HashSet<Vector3Int> Cells { get; } = [];
        public List<Vector2[]> Outlines { get; } = [];
        public bool HasTracedShapes { get; }

        public static TileShapes Of(Tilemap map)
        {
            if (map.Source is not { } saved) return new(Node.Nothing, Vector2.one);
            return Known.TryGetValue(saved, out TileShapes? known) ? known : Known[saved] = new(saved.Node, map.cellSize);
        }

        /// <summary>The physics shape that was drawn for a sprite in the Sprite Editor, if one was.</summary>
        private static Vector2[][] DrawnShape(Node sprite)
        {
            if (World.Now.Project.PathOf(sprite.Guid) is not { } picture) return [];
            Node importer = World.Now.Project.Meta(picture)["TextureImporter"], sheet = importer["spriteSheet"];
            string oldName = importer["fileIDToRecycleName"][sprite.Id.ToString(System.Globalization.CultureInfo.InvariantCulture)].Text;
            Node own = sheet["sprites"].Items.Find(each => each["internalID"].Long == sprite.Id || each["name"].Text == oldName) ?? sheet;
            return [.. own["physicsShape"].Items.Select(path => path.Items.Select(point => (Vector2)point.Vector / importer["spritePixelsToUnits"].Float).ToArray())];
        }
    }
}

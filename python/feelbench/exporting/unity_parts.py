"""Methods that an exported C# script may need. See `Engine` for the words after a dollar sign."""

# A line is wrapped when its words have been filled in.
# ruff: noqa: E501

PARTS = {
    "sweep, 2": """
/// <summary>Finds the first solid that the body would meet on that move.</summary>
private bool Sweep(Vector2 feet, Vector2 motion, out RaycastHit2D nearest)
{
    var filter = new ContactFilter2D { useTriggers = false };
    filter.SetLayerMask($solids);
    Vector2 inner = $collider.size - Vector2.one * (2f * $shrink);
    Physics2D.$Cast(feet + $collider.offset, inner, ${upright}0f, motion.normalized, filter, $hits, motion.magnitude + $skin);
    foreach (RaycastHit2D met in $hits)
    {
        bool isLetThrough = met.collider.usedByEffector && (${drops}met.normal.y < 0.7f || met.distance <= 0f);
        if (met.collider != $collider && !isLetThrough && Vector2.Dot(met.normal, motion) < 0f)
        {
            nearest = met;
            return true;
        }
    }
    nearest = default;
    return false;
}
""",
    "sweep, 3": """
/// <summary>Finds the first solid that the body would meet on that move.</summary>
private bool Sweep(Vector3 feet, Vector3 motion, out RaycastHit nearest)
{
    Vector3 middle = feet + $collider.center;
    return Physics.BoxCast(middle, $extents, motion.normalized, out nearest, Quaternion.identity, motion.magnitude, $solids, QueryTriggerInteraction.Ignore);
}
""",
    "is blocked": """
/// <summary>Whether a solid would stop the body from moving by that much.</summary>
private bool IsBlocked($Vector by)
{
    return Sweep($pos$to_engine, by$to_engine, out _);
}
""",
    "note contact": """
private void NoteContact($Vector normal)
{
    if (normal.y >= $floor)
    {
        $grounded = true;
        $floor_normal = normal;
    }
    else if (normal.y <= -$floor)
    {
        $on_ceiling = true;
    }
    else
    {
        $on_wall = true;
        $wall_normal = normal;
    }
}
""",
    "clear contacts": """
private void ClearContacts()
{
    $grounded = $on_wall = $on_ceiling = false;
    $floor_normal = $wall_normal = $Vector.zero;
}
""",
    "slide, 2": """
/// <summary>Moves by the velocity, slides along what is in the way, and keeps to the floor.</summary>
private void Slide()
{
    bool keepsToFloor = $grounded && $vel.y <= 0f;
    ClearContacts();
    Vector2 feet = transform.position;
    Vector2 motion = $vel * $dt$to_engine;
    for (int slides = 0; slides < 4 && motion.sqrMagnitude > 0f; slides++)
    {
        if (!Sweep(feet, motion, out RaycastHit2D met))
        {
            feet += motion;
            break;
        }
        float skinAlong = $skin / Mathf.Max(-Vector2.Dot(met.normal, motion.normalized), 0.1f);
        Vector2 made = motion.normalized * Mathf.Max(met.distance - skinAlong, -$skin);
        feet += made;
        motion -= made;
        NoteContact(met.normal);
        if (met.normal.y >= $floor)
        {
            motion.y = -motion.x * met.normal.x / met.normal.y;
        }
        else
        {
            motion -= met.normal * Vector2.Dot(motion, met.normal);
        }
    }
    if (keepsToFloor && !$grounded && Sweep(feet, Vector2.down * $snap, out RaycastHit2D below) && below.normal.y >= $floor)
    {
        feet.y -= below.distance - $skin / below.normal.y;
        NoteContact(below.normal);
    }
    transform.position = new Vector3(feet.x, feet.y, transform.position.z);
}
""",
    "slide, 3": """
private void Slide()
{
    CollisionFlags flags = MoveBy($vel * $dt$to_engine);
    $grounded = (flags & CollisionFlags.Below) != 0;
    $on_wall = (flags & CollisionFlags.Sides) != 0;
    $on_ceiling = (flags & CollisionFlags.Above) != 0;
}
""",
    "slide, 3, snaps": """
/// <summary>Moves by the velocity, and keeps to the floor.</summary>
private void Slide()
{
    bool keepsToFloor = $grounded && $vel.y <= 0f;
    MoveBy($vel * $dt$to_engine);
    if (keepsToFloor && !$grounded)
    {
        float before = transform.position.y;
        if (($collider.Move(Vector3.down * $snap) & CollisionFlags.Below) == 0)
        {
            $collider.Move(Vector3.up * (before - transform.position.y));
        }
    }
}
""",
    "move by": """
private CollisionFlags MoveBy(Vector3 motion)
{
    ClearContacts();
    return $collider.Move(motion);
}
""",
    "on controller collider hit": """
private void OnControllerColliderHit(ControllerColliderHit met)
{
    NoteContact(met.normal);
}
""",
    "clip velocity": """
/// <summary>Takes away the part of the velocity that goes into a solid.</summary>
private void ClipVelocity()
{
    if ($grounded && $vel.y < 0f || $on_ceiling && $vel.y > 0f)
    {
        $vel.y = 0f;
    }
    $vel -= $wall_normal * Mathf.Min($Vector.Dot($vel, $wall_normal), 0f);
}
""",
    "on collision": """
private void OnCollisionEnter$flat(Collision$flat collision)
{
    OnCollisionStay$flat(collision);
}

private void OnCollisionStay$flat(Collision$flat collision)
{
    for (int index = 0; index < collision.contactCount; index++)
    {
        NoteContact(collision.GetContact(index).normal);
    }
}
""",
    "body velocity": """
private $Vector BodyVelocity
{
#if UNITY_6000_0_OR_NEWER
    get => $body.linearVelocity;
    set => $body.linearVelocity = value;
#else
    get => $body.velocity;
    set => $body.velocity = value;
#endif
}
""",
    "cast ray, 2": """
private RayHit CastRay(Vector2 start, Vector2 by)
{
    foreach (RaycastHit2D met in Physics2D.RaycastAll(start$to_engine, by.normalized, by.magnitude$to_engine, $solids))
    {
        if (met.transform != transform && !met.collider.isTrigger && met.distance > 0f)
        {
            return new RayHit { hit = true, distance = met.distance$from_engine, normal = met.normal, point = met.point$from_engine };
        }
    }
    return new RayHit { distance = by.magnitude, point = start + by };
}

private struct RayHit
{
    public bool hit;
    public float distance;
    public Vector2 normal;
    public Vector2 point;
}
""",
    "cast ray, 3": """
private RayHit CastRay(Vector3 start, Vector3 by)
{
    if (Physics.Raycast(start$to_engine, by.normalized, out RaycastHit met, by.magnitude$to_engine, $solids, QueryTriggerInteraction.Ignore))
    {
        return new RayHit { hit = true, distance = met.distance$from_engine, normal = met.normal, point = met.point$from_engine };
    }
    return new RayHit { distance = by.magnitude, point = start + by };
}

private struct RayHit
{
    public bool hit;
    public float distance;
    public Vector3 normal;
    public Vector3 point;
}
""",
    "overlaps, 2": """
/// <summary>Whether the body, moved by that much, would overlap a collider with that tag.</summary>
private bool Overlaps(string wanted, Vector2 by)
{
    Vector2 middle = (Vector2)transform.position + $collider.offset + by$to_engine;
    return Array.Exists(Physics2D.OverlapBoxAll(middle, $collider.size, 0f), met => met.tag == wanted);
}
""",
    "overlaps, 3": """
/// <summary>Whether the body, moved by that much, would overlap a collider with that tag.</summary>
private bool Overlaps(string wanted, Vector3 by)
{
    Vector3 middle = transform.position + $collider.center + by$to_engine;
    return Array.Exists(Physics.OverlapBox(middle, $extents), met => met.tag == wanted);
}
""",
    "aim, 2": """
private Vector2 Aim()
{
    return Camera.main == null ? $pos : (Vector2)Camera.main.ScreenToWorldPoint(Input.mousePosition)$from_engine;
}
""",
    "aim, 3": """
/// <summary>Where the mouse points, at the height of the body's feet.</summary>
private Vector3 Aim()
{
    if (Camera.main == null)
    {
        return $pos;
    }
    Ray sight = Camera.main.ScreenPointToRay(Input.mousePosition);
    return new Plane(Vector3.up, $pos$to_engine).Raycast(sight, out float along) ? sight.GetPoint(along)$from_engine : $pos;
}
""",
    "resize, 2": """
/// <summary>The feet stay where they are.</summary>
private void Resize(float newHeight)
{
    $collider.size = new Vector2($collider.size.x, (newHeight - $inset)$to_engine);
    $collider.offset = Vector2.up * (newHeight / 2f$to_engine);
}
""",
    "resize, 3": """
/// <summary>The feet stay where they are.</summary>
private void Resize(float newHeight)
{
    $collider.height = (newHeight - $inset)$to_engine;
    $collider.center = Vector3.up * (newHeight / 2f$to_engine);
}
""",
    "send delayed": """
private void SendDelayed(Event later, float seconds, string id)
{
    var entry = new DelayedEvent { later = later, left = Mathf.Max(seconds, 0f) - $lateness, id = id };
    $delayed.Insert($delayed.FindLastIndex(each => each.left <= entry.left) + 1, entry);
}

private sealed class DelayedEvent
{
    public Event later;
    public float left;
    public string id;
}
""",
    "cancel delayed": """
private void CancelDelayed(string id)
{
    $delayed.RemoveAll(each => each.id == id);
}
""",
    "age delayed": """
private void AgeDelayed()
{
    foreach (DelayedEvent entry in $delayed)
    {
        entry.left -= $dt;
    }
}
""",
    "send due": """
/// <summary>A delay that starts in a late event's handler counts from when that was due.</summary>
private void SendDue()
{
    while ($delayed.Count > 0 && $delayed[0].left <= $slack)
    {
        DelayedEvent entry = $delayed[0];
        $delayed.RemoveAt(0);
        $lateness = -entry.left;
        $send(entry.later);
    }
    $lateness = 0f;
}
""",
}

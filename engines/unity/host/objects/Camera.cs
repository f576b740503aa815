using System.Linq;
using Feelbench;
using UnityEngine.Serialization;

namespace UnityEngine;

public sealed class Camera : Behaviour
{
    [FormerlySerializedAs("field of view")] public float fieldOfView = 60;
    [FormerlySerializedAs("orthographic size")] public float orthographicSize = 5;
    [FormerlySerializedAs("near clip plane")] public float nearClipPlane = 0.3f;
    [FormerlySerializedAs("far clip plane")] public float farClipPlane = 1000;
    [FormerlySerializedAs("m_Depth")] public float depth;
    public bool orthographic;

    public static Camera? main => First(true);
    public static Camera[] allCameras => [.. FindObjectsOfType<Camera>().Where(each => each.enabled)];

    public Color backgroundColor { get; set; }
    public int cullingMask { get; set; } = -1;
    public float aspect { get; set; } = (float)Screen.width / Screen.height;
    public int pixelWidth => Screen.width;
    public int pixelHeight => Screen.height;

    /// <summary>Half the size of the view; in perspective, at a depth of 1.</summary>
    internal Vector2 Half => new Vector2(aspect, 1) * (orthographic ? orthographicSize : Mathf.Tan(fieldOfView * Mathf.Deg2Rad / 2));

    public Vector3 ScreenToViewportPoint(Vector3 position) => new(position.x / Screen.width, position.y / Screen.height, position.z);
    public Vector3 ViewportToScreenPoint(Vector3 position) => new(position.x * Screen.width, position.y * Screen.height, position.z);
    public Vector3 ScreenToWorldPoint(Vector3 position) => ViewportToWorldPoint(ScreenToViewportPoint(position));
    public Vector3 WorldToScreenPoint(Vector3 position) => ViewportToScreenPoint(WorldToViewportPoint(position));
    public Ray ScreenPointToRay(Vector3 pos) => ViewportPointToRay(ScreenToViewportPoint(pos));

    public Vector3 ViewportToWorldPoint(Vector3 position)
    {
        Vector2 across = ((Vector2)position * 2 - Vector2.one) * Half * (orthographic ? 1 : position.z);
        return transform.position + transform.rotation * new Vector3(across.x, across.y, position.z);
    }

    public Vector3 WorldToViewportPoint(Vector3 position)
    {
        Vector3 local = transform.InverseTransformDirection(position - transform.position);
        Vector2 across = ((Vector2)local / (Half * (orthographic ? 1 : local.z)) + Vector2.one) / 2;
        return new(across.x, across.y, local.z);
    }

    public Ray ViewportPointToRay(Vector3 pos)
    {
        Vector3 start = ViewportToWorldPoint(new(pos.x, pos.y, nearClipPlane));
        return new(start, ViewportToWorldPoint(new(pos.x, pos.y, nearClipPlane + 100)) - start);
    }

    internal static Camera? First(bool mustBeMain)
    {
        foreach (Object each in World.Now.OfType(typeof(Camera)))
        {
            if (each is Camera { isActiveAndEnabled: true } camera && (!mustBeMain || camera.tag == "MainCamera")) return camera;
        }
        return null;
    }
}

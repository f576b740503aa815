using Feelbench;
using UnityEngine.Serialization;

// Sound, pictures and particles. Only what controllers use every frame is declared; the compiler skips the rest.
namespace UnityEngine;

public sealed class AudioClip : Object, IInert;

public sealed class AudioListener : Behaviour, IInert;

public sealed class AudioSource : Behaviour, IInert
{
    [FormerlySerializedAs("m_audioClip")] public AudioClip? clip;

    public float volume { get; set; } = 1;
    public float pitch { get; set; } = 1;
    public bool loop { get; set; }
    public bool mute { get; set; }
    public bool playOnAwake { get; set; }
    public bool isPlaying => false;

    public static void PlayClipAtPoint(AudioClip? clip, Vector3 position, float volume = 1) { }
    public void Play() { }
    public void PlayOneShot(AudioClip? clip, float volumeScale = 1) { }
    public void Pause() { }
    public void UnPause() { }
    public void Stop() { }
}

public sealed class Sprite : Object, IInert;

public class Texture : Object, IInert;

public sealed class Texture2D : Texture;

public sealed class Material : Object, IInert
{
    public Color color { get; set; } = Color.white;

    public void SetFloat(string name, float value) { }
    public void SetColor(string name, Color value) { }
}

public class Renderer : Component, IInert
{
    private Material? own;

    public bool enabled { get; set; } = true;
    public int sortingOrder { get; set; }
    public Material material { get => own ??= new(); set => own = value; }
    public Material sharedMaterial { get => material; set => material = value; }
}

public sealed class MeshRenderer : Renderer;

public sealed class SkinnedMeshRenderer : Renderer;

public sealed class SpriteRenderer : Renderer
{
    [FormerlySerializedAs("m_Sprite")] public Sprite? sprite;
    [FormerlySerializedAs("m_Color")] public Color color = Color.white;
    [FormerlySerializedAs("m_FlipX")] public bool flipX;
    [FormerlySerializedAs("m_FlipY")] public bool flipY;
}

public sealed class TrailRenderer : Renderer
{
    public bool emitting { get; set; }

    public void Clear() { }
}

public sealed class LineRenderer : Renderer
{
    public int positionCount { get; set; }

    public void SetPosition(int index, Vector3 position) { }
}

public sealed class Light : Behaviour, IInert
{
    public float intensity { get; set; } = 1;
    public Color color { get; set; } = Color.white;
}

public sealed class ParticleSystem : Component, IInert
{
    public bool isPlaying => false;
    public bool isEmitting => false;
    public bool isStopped => true;

    public void Play(bool withChildren = true) { }
    public void Stop(bool withChildren = true) { }
    public void Pause(bool withChildren = true) { }
    public void Clear(bool withChildren = true) { }
    public void Emit(int count) { }
}

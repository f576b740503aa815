using System;
using Feelbench;
using UnityEngine.Events;
using UnityEngine.Serialization;

// Controls keep their saved values, since games read their options from them. Nobody ever clicks one.
namespace UnityEngine
{
    public sealed class Canvas : Behaviour, IInert;

    public sealed class CanvasGroup : Behaviour, IInert
    {
        [FormerlySerializedAs("m_Alpha")] public float alpha = 1;
    }
}

namespace UnityEngine.EventSystems
{
    public sealed class EventSystem : MonoBehaviour, IInert
    {
        public static EventSystem current => World.Now.Kept<EventSystem?>(null) ?? World.Now.Keep(new EventSystem());

        public GameObject? currentSelectedGameObject => null;

        public bool IsPointerOverGameObject(int pointerId = 0) => false;
        public void SetSelectedGameObject(GameObject? selected) { }
    }
}

namespace UnityEngine.UI
{
    public class Graphic : MonoBehaviour, IInert
    {
        [FormerlySerializedAs("m_Color")] public Color color = Color.white;

        public RectTransform? rectTransform => transform as RectTransform;
    }

    public class Text : Graphic
    {
        [FormerlySerializedAs("m_Text")] public string text = "";
    }

    public class Image : Graphic
    {
        [FormerlySerializedAs("m_Sprite")] public Sprite? sprite;
        [FormerlySerializedAs("m_FillAmount")] public float fillAmount = 1;
    }

    public class Selectable : MonoBehaviour, IInert
    {
        public bool interactable { get; set; } = true;

        public void Select() { }
    }

    public class Button : Selectable
    {
        public ButtonClickedEvent onClick { get; set; } = new();

        [Serializable]
        public class ButtonClickedEvent : UnityEvent;
    }

    public class Slider : Selectable
    {
        [FormerlySerializedAs("m_Value")] public float value;
        [FormerlySerializedAs("m_MinValue")] public float minValue;
        [FormerlySerializedAs("m_MaxValue")] public float maxValue = 1;

        public UnityEvent<float> onValueChanged { get; set; } = new();
    }

    public class Toggle : Selectable
    {
        [FormerlySerializedAs("m_IsOn")] public bool isOn;

        public UnityEvent<bool> onValueChanged { get; set; } = new();
    }
}

namespace TMPro
{
    public class TMP_Text : UnityEngine.UI.Graphic
    {
        [FormerlySerializedAs("m_text")] public string text = "";

        public void SetText(string sourceText) => text = sourceText;
    }

    public class TextMeshProUGUI : TMP_Text;

    public class TextMeshPro : TMP_Text;
}

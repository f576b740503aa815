using Feelbench;
using UnityEngine.InputSystem.Controls;

namespace UnityEngine.InputSystem;

/// <summary>Scenes store these by number.</summary>
public enum Key
{
    None, Space, Enter, Tab, Backquote, Quote, Semicolon, Comma, Period, Slash, Backslash, LeftBracket, RightBracket,
    Minus, Equals, A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z, Digit1, Digit2, Digit3,
    Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, LeftShift, RightShift, LeftAlt, RightAlt, LeftCtrl,
    RightCtrl, LeftMeta, RightMeta, ContextMenu, Escape, LeftArrow, RightArrow, UpArrow, DownArrow, Backspace, PageDown,
    PageUp, Home, End, Insert, Delete, CapsLock,
}

public sealed class Keyboard : InputDevice
{
    private readonly KeyControl?[] keys = new KeyControl[(int)Key.CapsLock + 1];

    public static Keyboard current => World.Now.Actions.Keyboard;

    public ButtonControl anyKey => new(this, "anyKey", state => state.AnyKey ? 1 : 0);
    public ButtonControl shiftKey => leftShiftKey;
    public ButtonControl ctrlKey => leftCtrlKey;
    public ButtonControl altKey => leftAltKey;
    public KeyControl spaceKey => this[Key.Space];
    public KeyControl enterKey => this[Key.Enter];
    public KeyControl tabKey => this[Key.Tab];
    public KeyControl backquoteKey => this[Key.Backquote];
    public KeyControl commaKey => this[Key.Comma];
    public KeyControl periodKey => this[Key.Period];
    public KeyControl slashKey => this[Key.Slash];
    public KeyControl minusKey => this[Key.Minus];
    public KeyControl equalsKey => this[Key.Equals];
    public KeyControl aKey => this[Key.A];
    public KeyControl bKey => this[Key.B];
    public KeyControl cKey => this[Key.C];
    public KeyControl dKey => this[Key.D];
    public KeyControl eKey => this[Key.E];
    public KeyControl fKey => this[Key.F];
    public KeyControl gKey => this[Key.G];
    public KeyControl hKey => this[Key.H];
    public KeyControl iKey => this[Key.I];
    public KeyControl jKey => this[Key.J];
    public KeyControl kKey => this[Key.K];
    public KeyControl lKey => this[Key.L];
    public KeyControl mKey => this[Key.M];
    public KeyControl nKey => this[Key.N];
    public KeyControl oKey => this[Key.O];
    public KeyControl pKey => this[Key.P];
    public KeyControl qKey => this[Key.Q];
    public KeyControl rKey => this[Key.R];
    public KeyControl sKey => this[Key.S];
    public KeyControl tKey => this[Key.T];
    public KeyControl uKey => this[Key.U];
    public KeyControl vKey => this[Key.V];
    public KeyControl wKey => this[Key.W];
    public KeyControl xKey => this[Key.X];
    public KeyControl yKey => this[Key.Y];
    public KeyControl zKey => this[Key.Z];
    public KeyControl digit1Key => this[Key.Digit1];
    public KeyControl digit2Key => this[Key.Digit2];
    public KeyControl digit3Key => this[Key.Digit3];
    public KeyControl digit4Key => this[Key.Digit4];
    public KeyControl digit5Key => this[Key.Digit5];
    public KeyControl digit6Key => this[Key.Digit6];
    public KeyControl digit7Key => this[Key.Digit7];
    public KeyControl digit8Key => this[Key.Digit8];
    public KeyControl digit9Key => this[Key.Digit9];
    public KeyControl digit0Key => this[Key.Digit0];
    public KeyControl leftShiftKey => this[Key.LeftShift];
    public KeyControl rightShiftKey => this[Key.RightShift];
    public KeyControl leftAltKey => this[Key.LeftAlt];
    public KeyControl rightAltKey => this[Key.RightAlt];
    public KeyControl leftCtrlKey => this[Key.LeftCtrl];
    public KeyControl rightCtrlKey => this[Key.RightCtrl];
    public KeyControl escapeKey => this[Key.Escape];
    public KeyControl leftArrowKey => this[Key.LeftArrow];
    public KeyControl rightArrowKey => this[Key.RightArrow];
    public KeyControl upArrowKey => this[Key.UpArrow];
    public KeyControl downArrowKey => this[Key.DownArrow];
    public KeyControl backspaceKey => this[Key.Backspace];
    public KeyControl deleteKey => this[Key.Delete];
    public KeyControl capsLockKey => this[Key.CapsLock];

    public KeyControl this[Key key] => keys[(int)key] ??= new(this, key);
}

package sdl

import (
	"strings"
	"sync"
)

// keyRuns names runs of scancodes: SDL's name, then KeyboardEvent.code's if that is another.
var keyRuns = map[int32]string{
	40: "Return:Enter|Escape|Backspace|Tab|Space|-:Minus|=:Equal|[:BracketLeft|]:BracketRight|\\:Backslash",
	51: ";:Semicolon|':Quote|`:Backquote|,:Comma|.:Period|/:Slash|CapsLock|F1|F2|F3|F4|F5|F6|F7|F8|F9|F10|F11|F12|" +
		"PrintScreen|ScrollLock|Pause|Insert|Home|PageUp|Delete|End|PageDown|Right:ArrowRight|Left:ArrowLeft|Down:ArrowDown|" +
		"Up:ArrowUp|Numlock|Keypad /:NumpadDivide|Keypad *:NumpadMultiply|Keypad -:NumpadSubtract|Keypad +:NumpadAdd|" +
		"Keypad Enter:NumpadEnter",
	99: "Keypad .:NumpadDecimal|IntlBackslash|Application:ContextMenu|Power|Keypad =:NumpadEqual|F13|F14|F15|" +
		"F16|F17|F18|F19|F20|F21|F22|F23|F24|Execute|Help|Menu|Select|Stop|Again|Undo|Cut|Copy|Paste|Find|" +
		"Mute:AudioVolumeMute|VolumeUp:AudioVolumeUp|VolumeDown:AudioVolumeDown",
	224: "Left Ctrl:ControlLeft|Left Shift:ShiftLeft|Left Alt:AltLeft|Left GUI:MetaLeft",
	228: "Right Ctrl:ControlRight|Right Shift:ShiftRight|Right Alt:AltRight|Right GUI:MetaRight",
}

// forEachKey gives each scancode its names. The last is the one in browsers.
func forEachKey(add func(code int32, names ...string)) {
	for i, letter := range "ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		add(4+int32(i), string(letter), "Key"+string(letter))
	}
	for i, digit := range "1234567890" {
		add(30+int32(i), string(digit), "Digit"+string(digit))
		add(89+int32(i), "Keypad "+string(digit), "Numpad"+string(digit))
	}
	for first, run := range keyRuns {
		for i, names := range strings.Split(run, "|") {
			add(first+int32(i), strings.Split(names, ":")...)
		}
	}
}

var scancodes = sync.OnceValue(func() map[string]int32 {
	codes := map[string]int32{}
	forEachKey(func(code int32, names ...string) {
		for _, name := range names {
			codes[strings.ToLower(name)] = code
		}
	})
	return codes
})

// BrowserScancodes returns the scancodes by KeyboardEvent.code, in lower case.
func BrowserScancodes() map[string]int32 {
	codes := map[string]int32{}
	forEachKey(func(code int32, names ...string) { codes[strings.ToLower(names[len(names)-1])] = code })
	return codes
}

// Scancode finds a key by its name in SDL, such as "Left Shift", or in browsers, such as "ShiftLeft", in any case.
func Scancode(name string) (int32, bool) {
	code, ok := scancodes()[strings.ToLower(name)]
	return code, ok
}

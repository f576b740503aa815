extends Node
## Calls a function between two frames, where the engine itself starts a game.
##
## The calls that `_ready` defers then wait for the first physics step, as at a true start. Only
## input reaches a script at that moment, so this sends itself an event.

var _start: Callable


func _init(start: Callable) -> void:
	_start = start


func _ready() -> void:
	if Engine.get_version_info().hex < 0x040300:
		# Without a window, Godot 4.2 hands no event to a node.
		_input.call_deferred(null)
	else:
		Input.parse_input_event(InputEventShortcut.new())


func _input(_event: InputEvent) -> void:
	get_viewport().set_input_as_handled()
	get_parent().remove_child(self)
	queue_free()
	_start.call()

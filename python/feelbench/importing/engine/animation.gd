# gdlint: disable=max-public-methods,class-definitions-order

class AnimationMixer:
	var active := true
	var callback_mode_process: int = 1
	var callback_mode_method: int = 0
	## By name, each with its `length`, `loop_mode`, `next` and `tracks`.
	var _animations: Dictionary

	func has_animation(name: String) -> bool:
		return name in _animations

	func get_animation(name: String) -> Variant:
		return _animations.get(name)

	func _is_its_step(is_physics: bool) -> bool:
		return active and callback_mode_process == (0 if is_physics else 1)

	func _call_key(target: Variant, key: Dictionary) -> void:
		Twin.call_with(
			target, "call" if callback_mode_method else "call_deferred", key.method, key.args
		)


## Its blending is not translated, so all that its animations could change is unknown.
class AnimationTree:
	func _ticks(is_physics: bool) -> bool:
		return _is_its_step(is_physics)

	func _tick(_delta: float) -> void:
		_do_blend()

	func _do_blend() -> void:
		var unknown: Variant = Twin.gap("what an AnimationTree plays is not translated")
		for name: String in _animations:
			for track: Dictionary in _animations[name].tracks:
				if track.kind == "calls":
					for key: Array in track["keys"]:
						if unknown:
							_call_key(track.target, key[1])
				elif Twin.is_read(track.target, track.property):
					Twin.set_path(track.target, track.property, unknown)


class AnimationPlayer:
	signal animation_finished
	signal animation_started
	signal animation_changed
	signal current_animation_changed

	var speed_scale := 1.0
	var _assigned_animation := ""
	var _current_animation_position := 0.0
	var _playing := false
	var _is_new: bool = Twin.first(self, "current_animation_position", 0.0) == 0.0
	var _custom_speed: float = Twin.first(self, "_custom_speed", 1.0)
	var _queued := ""

	var assigned_animation: String:
		get:
			return _assigned_animation
	var current_animation: String:
		get:
			return _assigned_animation if _playing else ""
		set(name):
			if name == "" or name == "[stop]":
				stop()
			elif not _playing or name != _assigned_animation:
				play(name)
	var current_animation_position: float:
		get:
			return _current_animation_position
	var current_animation_length: float:
		get:
			return _animations[_assigned_animation].length

	func is_playing() -> bool:
		return _playing

	func get_playing_speed() -> float:
		return speed_scale * _custom_speed if _playing else 0.0

	func play(name := "", _blend := -1.0, speed := 1.0, from_end := false) -> void:
		_do_play(_assigned_animation if name == "" else name, speed, from_end)

	func play_backwards(name := "", blend := -1.0) -> void:
		play(name, blend, -1.0, true)

	func queue(name: String) -> void:
		if _playing:
			_queued = name
		else:
			play(name)

	func clear_queue() -> void:
		_queued = ""

	func pause() -> void:
		_playing = false
		_queued = ""

	func stop(keeps_state := false) -> void:
		pause()
		_custom_speed = 1.0
		_current_animation_position = 0.0
		if not keeps_state:
			_do_apply(0.0, 0.0, true, false)

	func seek(seconds: float, updates := false, only_updates := false) -> void:
		_current_animation_position = seconds
		if updates:
			_is_new = false
			_do_apply(seconds, seconds, true, not only_updates)

	func advance(seconds: float) -> void:
		if _playing:
			_do_advance(seconds)

	func _do_play(name: String, speed: float, from_end: bool) -> void:
		if not name in _animations:
			return
		var length: float = _animations[name].length
		var start := length if from_end else 0.0
		_custom_speed = speed
		_queued = ""
		if name != _assigned_animation:
			_assigned_animation = name
			_current_animation_position = start
			current_animation_changed.emit(name)
		elif is_equal_approx(_current_animation_position, length - start):
			_current_animation_position = start
		elif _playing:
			return
		_is_new = true
		_playing = true
		animation_started.emit(name)

	func _ticks(is_physics: bool) -> bool:
		return _is_its_step(is_physics) and _playing

	func _tick(delta: float) -> void:
		_do_advance(delta)

	func _do_advance(delta: float) -> void:
		if not _assigned_animation in _animations:
			return
		var name := _assigned_animation
		var length: float = _animations[name].length
		var loop_mode: int = _animations[name].loop_mode
		var speed := speed_scale * _custom_speed
		var before := _current_animation_position
		var was_new := _is_new
		var now := before if was_new else before + delta * speed
		if loop_mode == Animation.LOOP_NONE:
			now = clampf(now, 0.0, length)
		else:
			now = fposmod(now, length * loop_mode)
		_is_new = false
		_current_animation_position = now
		if loop_mode == Animation.LOOP_PINGPONG:
			_do_apply(pingpong(before, length), pingpong(now, length), was_new, true)
		else:
			_do_apply(before, now, was_new, true)
		var end := length if speed >= 0.0 else 0.0
		if loop_mode == Animation.LOOP_NONE and is_equal_approx(now, end) and not _is_new:
			var next: String = _queued if _queued != "" else _animations[name].next
			if next != "":
				play(next)
				animation_changed.emit(name, next)
			else:
				_playing = false
				if not is_equal_approx(before, end):
					animation_finished.emit(name)

	func _do_apply(from: float, to: float, has_jumped: bool, calls: bool) -> void:
		for name: String in _animations:
			if name == _assigned_animation:
				for track: Dictionary in _animations[name].tracks:
					if track.kind == "calls":
						for key: Array in track["keys"]:
							if calls and _passes(_animations[name], key[0], from, to, has_jumped):
								_call_key(track.target, key[1])
					elif Twin.is_read(track.target, track.property):
						_apply_track(_animations[name], track, from, to, has_jumped)

	func _passes(of: Dictionary, time: float, from: float, to: float, has_jumped: bool) -> bool:
		const SLACK := 0.00001
		if has_jumped:
			return absf(to - time) < SLACK
		var wraps: bool = of.loop_mode == Animation.LOOP_LINEAR
		if wraps and (to < from) == (speed_scale * _custom_speed >= 0.0) and to != from:
			return time > maxf(from, to) + SLACK or time < minf(from, to) + SLACK
		if to < from:
			return time < from - SLACK and time > to - SLACK
		return time > from + SLACK and time < to + SLACK

	## Each key is [time, value, transition].
	func _apply_track(
		of: Dictionary, track: Dictionary, from: float, to: float, has_jumped: bool
	) -> void:
		var keys: Array = track["keys"]
		if track.kind == "other":
			var unknown: Variant = Twin.gap("this kind of animation track is not translated")
			Twin.set_path(track.target, track.property, unknown)
			return
		var wraps: bool = track.wraps and of.loop_mode == Animation.LOOP_LINEAR
		var blends: bool = track.kind != "steps" and track.kind != "holds"
		var value: Variant = _value_of(track, keys[-1] if wraps else keys[0])
		var is_due: bool = (
			track.kind != "steps" or (has_jumped and (wraps or to > keys[0][0] - 0.00001))
		)
		var index := 0
		if wraps and blends and to < keys[0][0]:
			value = _blend(of, track, -1, to)
		for key: Array in keys:
			if to > key[0] - 0.00001:
				var is_last: bool = index == keys.size() - 1
				if not blends or (is_last and not wraps):
					value = _value_of(track, key)
				elif to < _time_of(of, track, index + 1):
					value = _blend(of, track, index, to)
			is_due = is_due or _passes(of, key[0], from, to, false)
			index += 1
		if is_due:
			Twin.set_path(track.target, track.property, value)

	func _value_of(track: Dictionary, key: Array) -> Variant:
		return key[1][0] if track.kind == "bezier" else key[1]

	## Past either end, a looping track goes round, and another repeats its end.
	func _key_at(of: Dictionary, track: Dictionary, index: int) -> Array:
		var count: int = track["keys"].size()
		var wraps: bool = track.wraps and of.loop_mode == Animation.LOOP_LINEAR
		return track["keys"][posmod(index, count) if wraps else clampi(index, 0, count - 1)]

	func _time_of(of: Dictionary, track: Dictionary, index: int) -> float:
		var wraps: bool = track.wraps and of.loop_mode == Animation.LOOP_LINEAR
		var rounds := floorf(float(index) / track["keys"].size()) if wraps else 0.0
		return _key_at(of, track, index)[0] + rounds * of.length

	func _blend(of: Dictionary, track: Dictionary, index: int, time: float) -> Variant:
		var from: Array = _key_at(of, track, index)
		var to: Array = _key_at(of, track, index + 1)
		var start := _time_of(of, track, index)
		var span := _time_of(of, track, index + 1) - start
		if track.kind == "bezier":
			var along := _do_bezier_share(
				from[1][3] / span, 1.0 + to[1][1] / span, (time - start) / span
			)
			var out: float = from[1][0] + from[1][4]
			return bezier_interpolate(from[1][0], out, to[1][0] + to[1][2], to[1][0], along)
		var share := (
			(time - start) / span if from[2] == 1.0 else ease((time - start) / span, from[2])
		)
		if Twin.kind(from[1]) == "" or Twin.is_flag(from[1]):
			return from[1] if share < 0.5 else to[1]
		if track.kind == "blends" or Twin.kind(from[1]) == "Quaternion":
			return lerp(from[1], to[1], share)
		var before := (_time_of(of, track, index - 1) - start) / span
		var after := (_time_of(of, track, index + 2) - start) / span
		var middle: Variant = lerp(from[1], to[1], share)
		var lead := (share - before) / -before if before != 0.0 else 0.0
		var tail := (share - 1.0) / (after - 1.0) if after != 1.0 else 1.0
		var early: Variant = lerp(_key_at(of, track, index - 1)[1], from[1], lead)
		var late: Variant = lerp(to[1], _key_at(of, track, index + 2)[1], tail)
		var first: Variant = lerp(early, middle, (share - before) / (1.0 - before))
		return lerp(first, lerp(middle, late, share / after), share)

	## How far along a curve from 0 to 1, with those two handles, it comes to `wanted`.
	func _do_bezier_share(out: float, into: float, wanted: float) -> float:
		var share := 0.5
		var step := 0.25
		while step > 0.00001:
			share += step if bezier_interpolate(0.0, out, into, 1.0, share) < wanted else -step
			step /= 2.0
		return share


class SpriteFrames:
	## By name, each with its `speed`, whether it `loops`, and its frames' `durations`.
	var _animations: Dictionary

	func has_animation(name: String) -> bool:
		return name in _animations

	func get_frame_count(name: String) -> int:
		return _animations[name].durations.size()

	func get_animation_speed(name: String) -> float:
		return _animations[name].speed

	func get_animation_loop(name: String) -> bool:
		return _animations[name].loops

	func get_frame_duration(name: String, frame: int) -> float:
		var durations: Array = _animations[name].durations
		var usual := true
		for duration: float in durations:
			usual = usual and duration == 1.0
		return 1.0 if usual else durations[frame]


class AnimatedSprite:
	signal animation_changed
	signal animation_finished
	signal animation_looped
	signal frame_changed

	var sprite_frames: Variant
	var speed_scale := 1.0
	var frame_progress := 0.0
	var _animation := ""
	var _frame := 0
	var _playing := false
	var _custom_speed: float = Twin.first(self, "_custom_speed", 1.0)

	var animation: String:
		get:
			return _animation
		set(name):
			if name != _animation:
				_animation = name
				animation_changed.emit()
				_rewind(get_playing_speed() < 0.0)
	var frame: int:
		get:
			return _frame
		set(index):
			set_frame_and_progress(index, float(get_playing_speed() < 0.0))

	func is_playing() -> bool:
		return _playing

	func get_playing_speed() -> float:
		return speed_scale * _custom_speed if _playing else 0.0

	func play(name := "", speed := 1.0, from_end := false) -> void:
		_do_play(_animation if name == "" else name, speed, from_end)

	func play_backwards(name := "") -> void:
		play(name, -1.0, true)

	func pause() -> void:
		_playing = false

	func stop() -> void:
		_playing = false
		_custom_speed = 1.0
		_rewind(false)

	func set_frame_and_progress(index: int, progress: float) -> void:
		_do_show_frame(index, progress)

	func _do_last_frame() -> int:
		if not sprite_frames.has_animation(_animation):
			return 0
		return maxi(sprite_frames.get_frame_count(_animation) - 1, 0)

	func _do_show_frame(index: int, progress: float) -> void:
		var is_other := index != _frame
		_frame = clampi(index, 0, _do_last_frame())
		frame_progress = progress
		if is_other:
			frame_changed.emit()

	func _rewind(to_end: bool) -> void:
		_do_show_frame(_do_last_frame() if to_end else 0, float(to_end))

	func _do_play(name: String, speed: float, from_end: bool) -> void:
		if sprite_frames == null or not sprite_frames.has_animation(name):
			return
		_playing = true
		_custom_speed = speed
		if name != _animation:
			_animation = name
			_rewind(from_end)
			animation_changed.emit()
		elif from_end == (speed_scale * speed < 0.0) and _is_spent(from_end):
			_rewind(from_end)

	func _is_spent(backwards: bool) -> bool:
		if backwards:
			return _frame == 0 and frame_progress <= 0.0
		return _frame == _do_last_frame() and frame_progress >= 1.0

	func _ticks(is_physics: bool) -> bool:
		return not is_physics and _playing

	func _tick(delta: float) -> void:
		_do_advance(delta)

	func _do_advance(delta: float) -> void:
		if sprite_frames == null or not sprite_frames.has_animation(_animation):
			return
		var left := delta
		var turns := 0
		while left != 0.0 and turns <= _do_last_frame() + 1:
			var rate: float = sprite_frames.get_animation_speed(_animation) * speed_scale
			var speed: float = (
				rate * _custom_speed / sprite_frames.get_frame_duration(_animation, _frame)
			)
			if speed == 0.0:
				return
			var backwards := speed < 0.0
			if frame_progress <= 0.0 if backwards else frame_progress >= 1.0:
				if not _is_spent(backwards):
					_frame += -1 if backwards else 1
				elif sprite_frames.get_animation_loop(_animation):
					_frame = _do_last_frame() if backwards else 0
					animation_looped.emit()
				else:
					_playing = false
					animation_finished.emit()
					return
				frame_progress = float(backwards)
				frame_changed.emit()
			var used := minf(
				(frame_progress if backwards else 1.0 - frame_progress) / absf(speed), left
			)
			frame_progress = Twin.op("float32", frame_progress + used * speed)
			left -= used
			turns += 1

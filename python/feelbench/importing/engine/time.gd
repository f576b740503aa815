# gdlint: disable=max-public-methods,max-returns,class-definitions-order

class Timer:
	signal timeout

	var wait_time := 1.0
	var one_shot := false
	var autostart := false
	var paused := false
	var ignore_time_scale := false
	var process_callback: int = 1
	var _time_left := 0.0
	var _running: bool = Twin.first(self, "time_left", 0.0) > 0.0

	var time_left: float:
		get:
			return maxf(_time_left, 0.0)

	func _renew() -> void:
		_freed = false
		stop()

	func _enter() -> void:
		_in_tree = true
		if autostart:
			start()

	func start(seconds := -1.0) -> void:
		if seconds > 0.0:
			wait_time = seconds
		_time_left = wait_time
		_running = true

	func stop() -> void:
		_time_left = 0.0
		_running = false

	func is_stopped() -> bool:
		return _time_left <= 0.0

	func _ticks(is_physics: bool) -> bool:
		return is_physics == (process_callback == TIMER_PROCESS_PHYSICS) and _running and not paused

	func _tick(delta: float) -> void:
		_time_left -= Twin.native("dt") if ignore_time_scale else delta
		if _time_left < 0.0:
			if one_shot:
				stop()
			else:
				_time_left += wait_time
			timeout.emit()


## It stands for all the timers that one `create_timer` makes, which may run at once.
class SceneTreeTimer:
	signal timeout

	var _left: Array = []
	var _in_physics: Variant
	var _ignores_scale: Variant

	var time_left: float:
		get:
			return maxf(_left[_left.size() - 1], 0.0) if _left.size() > 0 else 0.0
		set(value):
			if _left.size() > 0:
				_left[_left.size() - 1] = value

	func _renew(seconds: float, in_physics: bool, ignores_scale: bool) -> void:
		_left.append(seconds)
		_in_physics = in_physics
		_ignores_scale = ignores_scale

	## How many of them this kind of step runs. One that is made meanwhile waits for the next.
	func _count_due(is_physics: bool) -> int:
		return _left.size() if _in_physics == is_physics else 0

	func _do_run(count: int, delta: float) -> void:
		var index := 0
		for turn: int in count:
			_left[index] -= Twin.native("dt") if _ignores_scale else delta
			if _left[index] <= 0.0:
				_left.remove_at(index)
				timeout.emit()
			else:
				index += 1


## It stands for the last tween that one `create_tween` has made.
class Tween:
	signal finished
	signal loop_finished
	signal step_finished

	var _tweeners: Array = []
	var _node: Variant
	var _is_valid := false
	var _running := false
	var _started := false
	var _is_parallel := false
	var _joins := false
	var _in_physics := false
	var _ignores_scale := false
	var _steps := 0
	var _step := 0
	var _loops := 1
	var _loops_done := 0
	var _speed := 1.0
	var _trans := 0
	var _ease := 2

	func _renew(node: Variant) -> void:
		Twin.forget_listeners(self, "finished")
		for tweener: Variant in _tweeners:
			tweener._step = -1
		_node = node
		_is_valid = true
		_running = true
		_started = false
		_is_parallel = false
		_joins = false
		_steps = 0
		_loops = 1

	func _add(tweener: Variant) -> Variant:
		Twin.enrol(_tweeners, tweener)
		if not _joins or _steps == 0:
			_steps += 1
		_joins = _is_parallel
		tweener._step = _steps - 1
		tweener._trans = _trans
		tweener._ease = _ease
		return tweener

	static func interpolate_value(
		from: Variant, by: Variant, time: float, seconds: float, trans: int, easing: int
	) -> Variant:
		var tweener: Variant = Twin.new("IntervalTweener", seconds)
		return from + by * tweener.set_trans(trans).set_ease(easing)._do_ease(time / seconds)

	func tween_property(on: Variant, path: String, to: Variant, seconds: float) -> Variant:
		return _add(Twin.new("PropertyTweener", on, path, to, seconds))

	func tween_method(method: Callable, from: Variant, to: Variant, seconds: float) -> Variant:
		return _add(Twin.new("MethodTweener", method, from, to, seconds))

	func tween_callback(method: Callable) -> Variant:
		return _add(Twin.new("CallbackTweener", method))

	func tween_interval(seconds: float) -> Variant:
		return _add(Twin.new("IntervalTweener", seconds))

	func set_parallel(is_parallel := true) -> Tween:
		_is_parallel = is_parallel
		_joins = is_parallel
		return self

	func parallel() -> Tween:
		_joins = true
		return self

	func chain() -> Tween:
		_joins = false
		return self

	func set_loops(loops := 0) -> Tween:
		_loops = loops
		return self

	func set_speed_scale(speed: float) -> Tween:
		_speed = speed
		return self

	func set_trans(trans: int) -> Tween:
		_trans = trans
		return self

	func set_ease(easing: int) -> Tween:
		_ease = easing
		return self

	func set_process_mode(mode: int) -> Tween:
		_in_physics = mode == TWEEN_PROCESS_PHYSICS
		return self

	func set_ignore_time_scale(ignores := true) -> Tween:
		_ignores_scale = ignores
		return self

	func set_pause_mode(_mode: int) -> Tween:
		return self

	func bind_node(node: Variant) -> Tween:
		_node = node
		return self

	func is_running() -> bool:
		return _running

	func is_valid() -> bool:
		return _is_valid

	func play() -> void:
		_running = _is_valid

	func pause() -> void:
		_running = false

	func stop() -> void:
		_running = false
		_started = false

	func kill() -> void:
		_running = false
		_is_valid = false

	func _count_due(is_physics: bool) -> int:
		return int(_running and _in_physics == is_physics)

	func _start_step(step: int) -> void:
		_step = step
		for tweener: Variant in _tweeners:
			if tweener._step == step:
				tweener._start()

	func _do_run(_count: int, delta: float) -> void:
		if not _running or not _node.can_process():
			return
		if not _started:
			_started = true
			_loops_done = 0
			_start_step(0)
		var left: float = (Twin.native("dt") if _ignores_scale else delta) * _speed
		while _running and left > 0.0:
			var given := left
			var is_busy := false
			for tweener: Variant in _tweeners:
				if tweener._step == _step and not tweener._is_done:
					left = minf(left, tweener._advance(given))
					is_busy = is_busy or not tweener._is_done
			if not is_busy:
				_end_step()

	func _end_step() -> void:
		step_finished.emit(_step)
		if _step + 1 >= _steps:
			_loops_done += 1
			if _loops_done == _loops or _steps == 0:
				kill()
				finished.emit()
				return
			loop_finished.emit(_loops_done)
		_start_step((_step + 1) % _steps)


class Tweener:
	signal finished

	var _step := -1
	var _is_done := false
	var _elapsed := 0.0
	var _delay := 0.0
	var _seconds: Variant
	var _trans := 0
	var _ease := 2
	var _from: Variant
	var _to: Variant

	func set_delay(seconds: float) -> Variant:
		_delay = seconds
		return self

	func set_trans(trans: int) -> Variant:
		_trans = trans
		return self

	func set_ease(easing: int) -> Variant:
		_ease = easing
		return self

	func _start() -> void:
		_elapsed = 0.0
		_is_done = false
		_begin()

	func _begin() -> void:
		pass

	func _show(_share: float) -> void:
		pass

	## Gives the time that it has no use for.
	func _advance(delta: float) -> float:
		var was_waiting: bool = _delay > 0.0 and _elapsed < _delay
		_elapsed += delta
		if _elapsed < _delay:
			return 0.0
		if was_waiting:
			_begin()
		var time: float = _elapsed - _delay
		_is_done = time >= _seconds
		_show(1.0 if _is_done else _do_ease(time / _seconds))
		if not _is_done:
			return 0.0
		finished.emit()
		return time - _seconds

	func _do_ease(t: float) -> float:
		if _trans == Tween.TRANS_LINEAR:
			return t
		if _ease == Tween.EASE_IN:
			return _do_ease_in(t)
		if _ease == Tween.EASE_OUT:
			return 1.0 - _do_ease_in(1.0 - t)
		if _ease == Tween.EASE_OUT_IN:
			return 0.5 + signf(t - 0.5) * _do_ease_in(absf(2.0 * t - 1.0)) / 2.0
		var half := _do_ease_in(1.0 - absf(2.0 * t - 1.0), true) / 2.0
		return half if t < 0.5 else 1.0 - half

	func _do_ease_in(t: float, is_half := false) -> float:
		match _trans:
			Tween.TRANS_SINE:
				return 1.0 - cos(t * PI / 2.0)
			Tween.TRANS_QUAD:
				return t * t
			Tween.TRANS_CUBIC:
				return t * t * t
			Tween.TRANS_QUART:
				return pow(t, 4.0)
			Tween.TRANS_QUINT:
				return pow(t, 5.0)
			Tween.TRANS_CIRC:
				return 1.0 - sqrt(1.0 - t * t)
			Tween.TRANS_EXPO:
				var rise := pow(2.0, 10.0 * (t - 1.0))
				return rise * 1.001 - 0.001 if _ease == Tween.EASE_OUT else maxf(rise - 0.001, 0.0)
			Tween.TRANS_BACK:
				var overshoot := 1.70158 * (1.525 if is_half else 1.0)
				return t * t * ((overshoot + 1.0) * t - overshoot)
			Tween.TRANS_ELASTIC:
				var period := 0.45 if is_half else 0.3
				return pow(2.0, 10.0 * (t - 1.0)) * cos((t - 1.0) * TAU / period)
			Tween.TRANS_BOUNCE:
				var u := (1.0 - t) * 2.75
				var middle := 0.0 if u < 1.0 else 1.5 if u < 2.0 else 2.25 if u < 2.5 else 2.625
				var height := (
					1.0 if u < 1.0 else 0.25 if u < 2.0 else 0.0625 if u < 2.5 else 0.015625
				)
				return height - (u - middle) * (u - middle)
		var u := 1.0 - t
		var swing := sin(u * PI * (0.2 + 2.5 * u * u * u)) * pow(t, 2.2)
		return 1.0 - (swing + u) * (1.0 + 1.2 * t)


class PropertyTweener:
	var _target: Variant
	var _path: Variant
	var _continues := true
	var _is_relative := false

	func _renew(target: Variant, path: String, to: Variant, seconds: float) -> void:
		_target = target
		_path = path
		_to = to
		_seconds = seconds
		_from = Twin.get_path(target, path)

	func from(value: Variant) -> Variant:
		_from = value
		return from_current()

	func from_current() -> Variant:
		_continues = false
		return self

	func as_relative() -> Variant:
		_is_relative = true
		return self

	func _begin() -> void:
		if _continues:
			_from = Twin.get_path(_target, _path)

	func _show(share: float) -> void:
		var to: Variant = _from + _to if _is_relative else _to
		Twin.set_path(_target, _path, to if _is_done else lerp(_from, to, share))


class MethodTweener:
	var _method: Variant

	func _renew(method: Callable, from: Variant, to: Variant, seconds: float) -> void:
		_method = method
		_from = from
		_to = to
		_seconds = seconds

	func _show(share: float) -> void:
		_method.call(_to if _is_done else lerp(_from, _to, share))


class CallbackTweener:
	var _method: Variant

	func _renew(method: Callable) -> void:
		_method = method
		_seconds = 0.0

	func _show(_share: float) -> void:
		_method.call()


class IntervalTweener:
	func _renew(seconds: float) -> void:
		_seconds = seconds

# gdlint: disable=max-public-methods,max-returns,max-file-lines
## The files here say what the engine's own classes do, in GDScript, and are translated along with
## a game. Godot never runs them. `Twin` is the importer: see intrinsics.py.

class Globals:
	static func abs(x: Variant) -> Variant:
		return Twin.op("abs", x)

	static func absf(x: float) -> float:
		return Twin.op("abs", x)

	static func absi(x: int) -> int:
		return Twin.op("abs", x)

	static func sign(x: Variant) -> Variant:
		return Twin.op("sign", x)

	static func signf(x: float) -> float:
		return Twin.op("sign", x)

	static func signi(x: int) -> int:
		return Twin.op("sign", x)

	static func min(a: Variant, b: Variant) -> Variant:
		return Twin.op("min", a, b)

	static func minf(a: float, b: float) -> float:
		return Twin.op("min", a, b)

	static func mini(a: int, b: int) -> int:
		return Twin.op("min", a, b)

	static func max(a: Variant, b: Variant) -> Variant:
		return Twin.op("max", a, b)

	static func maxf(a: float, b: float) -> float:
		return Twin.op("max", a, b)

	static func maxi(a: int, b: int) -> int:
		return Twin.op("max", a, b)

	static func clamp(x: Variant, low: Variant, high: Variant) -> Variant:
		if Twin.kind(x) != "float":
			return clamp_vector(x, low, high)
		return Twin.op("min", Twin.op("max", x, low), high)

	## Vectors are ordered by x first, so this is not the method of the same name.
	static func clamp_vector(x: Variant, low: Variant, high: Variant) -> Variant:
		var raised: Variant = low if x < low else x
		return high if raised > high else raised

	static func clampf(x: float, low: float, high: float) -> float:
		if Twin.is_fixed(low) and Twin.is_fixed(high):
			return Twin.op("clamp", x, low, high)
		return low if x < low else Twin.op("min", x, high)

	static func clampi(x: int, low: int, high: int) -> int:
		return low if x < low else Twin.op("min", x, high)

	static func floor(x: Variant) -> Variant:
		return x if Twin.is_whole(x) else Twin.op("floor", x)

	static func floorf(x: float) -> float:
		return Twin.op("floor", x)

	static func floori(x: float) -> int:
		return Twin.op("floor", x)

	static func ceil(x: Variant) -> Variant:
		return x if Twin.is_whole(x) else Twin.op("ceil", x)

	static func ceilf(x: float) -> float:
		return Twin.op("ceil", x)

	static func ceili(x: float) -> int:
		return Twin.op("ceil", x)

	static func round(x: Variant) -> Variant:
		return x if Twin.is_whole(x) else Twin.op("trunc", x + Twin.op("sign", x) * 0.5)

	static func roundf(x: float) -> float:
		return round(x)

	static func roundi(x: float) -> int:
		return round(x)

	static func sqrt(x: float) -> float:
		return Twin.op("sqrt", x)

	static func pow(base: float, exponent: float) -> float:
		return Twin.op("pow", base, exponent)

	static func exp(x: float) -> float:
		return Twin.op("exp", x)

	static func log(x: float) -> float:
		return Twin.op("log", x)

	static func sin(x: float) -> float:
		return Twin.op("sin", x)

	static func cos(x: float) -> float:
		return Twin.op("cos", x)

	static func tan(x: float) -> float:
		return Twin.op("tan", x)

	static func tanh(x: float) -> float:
		return 1.0 - 2.0 / (exp(2.0 * x) + 1.0)

	static func asin(x: float) -> float:
		return Twin.op("asin", x)

	static func acos(x: float) -> float:
		return Twin.op("acos", x)

	static func atan(x: float) -> float:
		return Twin.op("atan2", x, 1.0)

	static func atan2(y: float, x: float) -> float:
		return Twin.op("atan2", y, x)

	static func deg_to_rad(degrees: float) -> float:
		return degrees * (PI / 180.0)

	static func rad_to_deg(radians: float) -> float:
		return radians * (180.0 / PI)

	static func fmod(x: float, divisor: float) -> float:
		return Twin.op("fmod", x, divisor)

	static func fposmod(x: float, divisor: float) -> float:
		var rest := fmod(x, divisor)
		return rest + divisor if rest * divisor < 0.0 else rest

	static func posmod(x: int, divisor: int) -> int:
		return fposmod(x, divisor)

	static func lerp(from: Variant, to: Variant, weight: float) -> Variant:
		if Twin.kind(from) != "float":
			return from.lerp(to, weight)
		return Twin.op("lerp", from, to, weight)

	static func lerpf(from: float, to: float, weight: float) -> float:
		return Twin.op("lerp", from, to, weight)

	static func inverse_lerp(from: float, to: float, x: float) -> float:
		return (x - from) / (to - from)

	static func remap(x: float, a: float, b: float, c: float, d: float) -> float:
		return lerpf(c, d, inverse_lerp(a, b, x))

	static func smoothstep(from: float, to: float, x: float) -> float:
		if is_equal_approx(from, to):
			return float(x > from if from <= to else x <= to)
		var share := clampf((x - from) / (to - from), 0.0, 1.0)
		return share * share * (3.0 - 2.0 * share)

	static func move_toward(from: float, to: float, step: float) -> float:
		return Twin.op("move_toward", from, to, step)

	static func angle_difference(from: float, to: float) -> float:
		var difference := fmod(to - from, TAU)
		return fmod(2.0 * difference, TAU) - difference

	static func lerp_angle(from: float, to: float, weight: float) -> float:
		return from + angle_difference(from, to) * weight

	static func rotate_toward(from: float, to: float, step: float) -> float:
		var difference := angle_difference(from, to)
		var turn := clampf(step, absf(difference) - PI, absf(difference))
		return from + (turn if difference >= 0.0 else -turn)

	static func ease(x: float, curve: float) -> float:
		var t := clampf(x, 0.0, 1.0)
		if curve > 0.0:
			return 1.0 - pow(1.0 - t, 1.0 / curve) if curve < 1.0 else pow(t, curve)
		if curve == 0.0:
			return 0.0
		if t < 0.5:
			return pow(t * 2.0, -curve) * 0.5
		return (1.0 - pow(1.0 - (t - 0.5) * 2.0, -curve)) * 0.5 + 0.5

	static func snapped(x: Variant, step: Variant) -> Variant:
		if Twin.kind(x) != "float":
			return x.snapped(step)
		return snappedi(x, step) if Twin.is_whole(step) else snappedf(x, step)

	static func snappedf(x: float, step: float) -> float:
		return floorf(x / step + 0.5) * step if step != 0.0 else x

	static func snappedi(x: float, step: int) -> int:
		return snappedf(x, step)

	static func wrap(x: Variant, low: Variant, high: Variant) -> Variant:
		if Twin.is_whole(x) and Twin.is_whole(low) and Twin.is_whole(high):
			return wrapi(x, low, high)
		return wrapf(x, low, high)

	static func wrapi(x: int, low: int, high: int) -> int:
		return low if high == low else low + posmod(x - low, high - low)

	static func wrapf(x: float, low: float, high: float) -> float:
		if is_zero_approx(high - low):
			return low
		var wrapped := x - (high - low) * floorf((x - low) / (high - low))
		return low if is_equal_approx(wrapped, high) else wrapped

	static func pingpong(x: float, length: float) -> float:
		var turns := (x - length) / (length * 2.0)
		return absf((turns - floorf(turns)) * length * 2.0 - length) if length != 0.0 else 0.0

	static func bezier_interpolate(a: float, b: float, c: float, d: float, t: float) -> float:
		var u := 1.0 - t
		return a * u * u * u + b * u * u * t * 3.0 + c * u * t * t * 3.0 + d * t * t * t

	static func cubic_interpolate(a: float, b: float, pre: float, post: float, t: float) -> float:
		return bezier_interpolate(a, a + (b - pre) / 6.0, b - (post - a) / 6.0, b, t)

	static func is_zero_approx(x: float) -> bool:
		return absf(x) < 0.00001

	static func is_equal_approx(a: float, b: float) -> bool:
		return a == b or absf(a - b) < maxf(0.00001 * absf(a), 0.00001)

	static func is_finite(x: float) -> bool:
		return Twin.op("happened", x)

	static func is_inf(x: float) -> bool:
		return absf(x) == INF

	static func is_nan(x: float) -> bool:
		return not is_finite(x) and not is_inf(x)

	static func is_instance_valid(object: Variant) -> bool:
		return Twin.is_alive(object)

	static func is_same(a: Variant, b: Variant) -> bool:
		return a == b

	static func len(of: Variant) -> int:
		return of.size()


## What Vector2 and Vector3 share.
class Vector:
	func length() -> float:
		return Twin.op("length", self)

	func length_squared() -> float:
		return Twin.op("dot", self, self)

	func normalized() -> Variant:
		return Twin.op("normalize", self)

	func is_normalized() -> bool:
		return absf(length_squared() - 1.0) < 0.001

	func dot(other: Variant) -> float:
		return Twin.op("dot", self, other)

	func cross(other: Variant) -> Variant:
		return Twin.op("cross", self, other)

	func abs() -> Variant:
		return Twin.op("abs", self)

	func sign() -> Variant:
		return Twin.op("sign", self)

	func floor() -> Variant:
		return Twin.op("floor", self)

	func ceil() -> Variant:
		return Twin.op("ceil", self)

	func round() -> Variant:
		return Twin.op("trunc", self + Twin.op("sign", self) * 0.5)

	func min(other: Variant) -> Variant:
		return Twin.op("min", self, other)

	func max(other: Variant) -> Variant:
		return Twin.op("max", self, other)

	func minf(other: float) -> Variant:
		return Twin.op("min", self, other)

	func maxf(other: float) -> Variant:
		return Twin.op("max", self, other)

	func clamp(low: Variant, high: Variant) -> Variant:
		return Twin.op("clamp", self, low, high)

	func clampf(low: float, high: float) -> Variant:
		return Twin.op("clamp", self, low, high)

	func snappedf(step: float) -> Variant:
		return snapped(ONE * step)

	func lerp(to: Variant, weight: float) -> Variant:
		return self + (to - self) * weight

	func move_toward(to: Variant, step: float) -> Variant:
		var way: Variant = to - self
		var span: float = way.length()
		return to if span <= step or span < 0.00001 else self + way / span * step

	func limit_length(limit: float = 1.0) -> Variant:
		var span := length()
		return self / span * limit if span > 0.0 and limit < span else self

	func distance_to(other: Variant) -> float:
		return (other - self).length()

	func distance_squared_to(other: Variant) -> float:
		return (other - self).length_squared()

	func direction_to(other: Variant) -> Variant:
		return (other - self).normalized()

	func project(onto: Variant) -> Variant:
		return onto * (dot(onto) / onto.length_squared())

	func slide(normal: Variant) -> Variant:
		return self - normal * dot(normal)

	func reflect(line: Variant) -> Variant:
		return line * 2.0 * dot(line) - self

	func bounce(normal: Variant) -> Variant:
		return -reflect(normal)

	func is_finite() -> bool:
		return Twin.op("happened", dot(ONE))

	func is_zero_approx() -> bool:
		return abs()._largest() < 0.00001

	func _compare(operator: String, other: Variant) -> bool:
		var order: float = _order(other)
		if operator == "<" or operator == ">=":
			return (order < 0.0) == (operator == "<")
		return (order > 0.0) == (operator == ">")


class Vector2:
	const ZERO := Vector2(0, 0)
	const ONE := Vector2(1, 1)
	const INF := Vector2(1e999, 1e999)
	const LEFT := Vector2(-1, 0)
	const RIGHT := Vector2(1, 0)
	const UP := Vector2(0, -1)
	const DOWN := Vector2(0, 1)
	const AXIS_X := 0
	const AXIS_Y := 1

	static func from_angle(radians: float) -> Vector2:
		return Vector2(cos(radians), sin(radians))

	func angle() -> float:
		return Twin.op("float32", atan2(y, x))

	func angle_to(other: Vector2) -> float:
		return Vector2(dot(other), cross(other)).angle()

	func angle_to_point(other: Vector2) -> float:
		return (other - self).angle()

	func aspect() -> float:
		return x / y

	func orthogonal() -> Vector2:
		return Vector2(y, -x)

	func rotated(radians: float) -> Vector2:
		var turn := from_angle(Twin.op("float32", radians))
		return turn * x + Vector2(-turn.y, turn.x) * y

	func slerp(to: Vector2, weight: float) -> Vector2:
		if self == ZERO or to == ZERO:
			return lerp(to, weight)
		return rotated(angle_to(to) * weight) * (lerpf(length(), to.length(), weight) / length())

	func snapped(step: Vector2) -> Vector2:
		return Vector2(Globals.snappedf(x, step.x), Globals.snappedf(y, step.y))

	func posmod(divisor: float) -> Vector2:
		return Vector2(fposmod(x, divisor), fposmod(y, divisor))

	func is_equal_approx(other: Vector2) -> bool:
		return Globals.is_equal_approx(x, other.x) and Globals.is_equal_approx(y, other.y)

	func max_axis_index() -> int:
		return int(x < y)

	func _largest() -> float:
		return Twin.op("max", x, y)

	func _order(other: Vector2) -> float:
		return y - other.y if x == other.x else x - other.x

	## From Godot's axes to feelbench's, and back.
	func _turned() -> Vector2:
		return Vector2(x, -y)

	func _times_transform2d(other: Transform2D) -> Vector2:
		return other.basis_xform_inv(self - other.origin)


class Vector3:
	const ZERO := Vector3(0, 0, 0)
	const ONE := Vector3(1, 1, 1)
	const INF := Vector3(1e999, 1e999, 1e999)
	const LEFT := Vector3(-1, 0, 0)
	const RIGHT := Vector3(1, 0, 0)
	const UP := Vector3(0, 1, 0)
	const DOWN := Vector3(0, -1, 0)
	const FORWARD := Vector3(0, 0, -1)
	const BACK := Vector3(0, 0, 1)
	const MODEL_LEFT := Vector3(1, 0, 0)
	const MODEL_RIGHT := Vector3(-1, 0, 0)
	const MODEL_FRONT := Vector3(0, 0, 1)
	const MODEL_REAR := Vector3(0, 0, -1)
	const AXIS_X := 0
	const AXIS_Y := 1
	const AXIS_Z := 2

	func angle_to(other: Vector3) -> float:
		return Vector2(dot(other), cross(other).length()).angle()

	func signed_angle_to(other: Vector3, axis: Vector3) -> float:
		return -angle_to(other) if cross(other).dot(axis) < 0.0 else angle_to(other)

	func rotated(axis: Vector3, radians: float) -> Vector3:
		return Basis(axis, radians) * self

	func slerp(to: Vector3, weight: float) -> Vector3:
		var axis: Vector3 = cross(to)
		if axis == ZERO:
			return lerp(to, weight)
		var stretch := lerpf(length(), to.length(), weight) / length()
		return rotated(axis.normalized(), angle_to(to) * weight) * stretch

	func snapped(step: Vector3) -> Vector3:
		var flat := Vector2(x, y).snapped(Vector2(step.x, step.y))
		return Vector3(flat.x, flat.y, Globals.snappedf(z, step.z))

	func is_equal_approx(other: Vector3) -> bool:
		var flat := Vector2(x, y).is_equal_approx(Vector2(other.x, other.y))
		return flat and Globals.is_equal_approx(z, other.z)

	func _largest() -> float:
		return Twin.op("max", Twin.op("max", x, y), z)

	func _order(other: Vector3) -> float:
		return Vector2(y, z)._order(Vector2(other.y, other.z)) if x == other.x else x - other.x

	func _turned() -> Vector3:
		return Vector3(x, y, -z)

	func _times_basis(other: Basis) -> Vector3:
		return Vector3(other.x.dot(self), other.y.dot(self), other.z.dot(self))

	func _times_transform3d(other: Transform3D) -> Vector3:
		return (self - other.origin) * other.basis

	func _times_quaternion(other: Quaternion) -> Vector3:
		return other.inverse() * self


class Rect2:
	var end: Vector2:
		get:
			return position + size

	static func _from_float_float_float_float(x: float, y: float, w: float, h: float) -> Rect2:
		return Rect2(Vector2(x, y), Vector2(w, h))

	func get_center() -> Vector2:
		return position + size * 0.5

	func has_point(at: Vector2) -> bool:
		return at.x >= position.x and at.y >= position.y and at.x < end.x and at.y < end.y


class Curve:
	var bake_resolution: int = 100
	var min_domain: float = 0.0
	var max_domain: float = 1.0
	var _points: Array

	func sample(offset: float) -> float:
		return _do_sample(offset)

	func sample_baked(offset: float) -> float:
		var step := (max_domain - min_domain) / (bake_resolution - 1)
		var place := clampf((offset - min_domain) / step, 0.0, bake_resolution - 1)
		var before := min_domain + floorf(place) * step
		return lerpf(_do_sample(before), _do_sample(before + step), place - floorf(place))

	## Each point is [x, y, left tangent, right tangent].
	func _do_sample(offset: float) -> float:
		if _points.is_empty():
			return 0.0
		var last: Array = _points[0]
		if offset <= last[0]:
			return last[1]
		for point: Array in _points:
			if offset <= point[0] and point != last:
				var third: float = (point[0] - last[0]) / 3.0
				var share: float = (offset - last[0]) / (point[0] - last[0])
				var out: float = last[1] + third * last[3]
				return bezier_interpolate(
					last[1], out, point[1] - third * point[2], point[1], share
				)
			last = point
		return last[1]

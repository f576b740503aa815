# gdlint: disable=max-public-methods,max-returns

class Transform2D:
	const IDENTITY := Transform2D(Vector2(1, 0), Vector2(0, 1), Vector2(0, 0))

	static func _from_float_vector2(radians: float, at: Vector2) -> Transform2D:
		var turn := Vector2.from_angle(radians)
		return Transform2D(turn, Vector2(-turn.y, turn.x), at)

	func basis_xform(vector: Vector2) -> Vector2:
		return x * vector.x + y * vector.y

	func basis_xform_inv(vector: Vector2) -> Vector2:
		return Vector2(x.dot(vector), y.dot(vector))

	func determinant() -> float:
		return x.cross(y)

	func affine_inverse() -> Transform2D:
		var scale := 1.0 / determinant()
		var across := Vector2(y.y, -x.y) * scale
		var down := Vector2(-y.x, x.x) * scale
		return Transform2D(across, down, -(across * origin.x + down * origin.y))

	func get_origin() -> Vector2:
		return origin

	func get_rotation() -> float:
		return x.angle()

	func get_scale() -> Vector2:
		return Vector2(x.length(), signf(determinant()) * y.length())

	func translated(offset: Vector2) -> Transform2D:
		return Transform2D(x, y, origin + offset)

	func rotated(radians: float) -> Transform2D:
		return Transform2D(radians, Vector2.ZERO) * self

	func _times_vector2(point: Vector2) -> Vector2:
		return basis_xform(point) + origin

	func _times_transform2d(other: Transform2D) -> Transform2D:
		return Transform2D(basis_xform(other.x), basis_xform(other.y), self * other.origin)

	func _moved_to(point: Vector2) -> Transform2D:
		return Transform2D(x, y, point)

	func _columns() -> Variant:
		return self


class Basis:
	const IDENTITY := Basis(Vector3(1, 0, 0), Vector3(0, 1, 0), Vector3(0, 0, 1))

	static func from_scale(scale: Vector3) -> Basis:
		return IDENTITY._stretched(scale)

	static func from_euler(euler: Vector3) -> Basis:
		var pitch := Vector2.from_angle(euler.x)
		var yaw := Vector2.from_angle(euler.y)
		var roll := Vector2.from_angle(euler.z)
		var right := Vector3(yaw.x, 0, -yaw.y)
		var level_back := Vector3(yaw.y, 0, yaw.x)
		var up := Vector3.UP * pitch.x + level_back * pitch.y
		var back := level_back * pitch.x - Vector3.UP * pitch.y
		return Basis(right * roll.x + up * roll.y, up * roll.x - right * roll.y, back)

	static func looking_at(to: Vector3, up := Vector3.UP, use_model_front := false) -> Basis:
		var back: Vector3 = to.normalized() if use_model_front else -to.normalized()
		var right: Vector3 = up.cross(back).normalized()
		return Basis(right, back.cross(right), back)

	static func _from_vector3_float(axis: Vector3, radians: float) -> Basis:
		var turn := Vector2.from_angle(Twin.op("float32", radians))
		return Basis(
			_spun(Vector3.RIGHT, axis, turn),
			_spun(Vector3.UP, axis, turn),
			_spun(Vector3.BACK, axis, turn)
		)

	static func _spun(vector: Vector3, axis: Vector3, turn: Vector2) -> Vector3:
		var along: Vector3 = axis * axis.dot(vector)
		return along + (vector - along) * turn.x + axis.cross(vector) * turn.y

	static func _from_quaternion(turn: Quaternion) -> Basis:
		return Basis(turn * Vector3.RIGHT, turn * Vector3.UP, turn * Vector3.BACK)

	func determinant() -> float:
		return x.dot(y.cross(z))

	func transposed() -> Basis:
		return Basis(Vector3(x.x, y.x, z.x), Vector3(x.y, y.y, z.y), Vector3(x.z, y.z, z.z))

	func inverse() -> Basis:
		return Basis(y.cross(z), z.cross(x), x.cross(y)).transposed() * (1.0 / determinant())

	func orthonormalized() -> Basis:
		var right: Vector3 = x.normalized()
		var up: Vector3 = y.slide(right).normalized()
		return Basis(right, up, (z.slide(right) - up * up.dot(z)).normalized())

	func get_scale() -> Vector3:
		return Vector3(x.length(), y.length(), z.length()) * signf(determinant())

	func get_euler() -> Vector3:
		if absf(z.y) < 0.99999:
			return Vector3(asin(-z.y), atan2(z.x, z.z), atan2(x.y, y.y))
		return Vector3(-signf(z.y) * PI / 2.0, -signf(z.y) * atan2(y.x, x.x), 0.0)

	func get_rotation_quaternion() -> Quaternion:
		return Quaternion(_turn())

	func rotated(axis: Vector3, radians: float) -> Basis:
		return Basis(axis, radians) * self

	func scaled(scale: Vector3) -> Basis:
		return Basis(x * scale, y * scale, z * scale)

	func slerp(to: Basis, weight: float) -> Basis:
		var turn := Basis(Quaternion(self).slerp(Quaternion(to), weight))
		return turn.scaled(transposed().get_scale().lerp(to.transposed().get_scale(), weight))

	func _turn() -> Basis:
		return orthonormalized() * signf(determinant())

	func _stretched(scale: Vector3) -> Basis:
		return Basis(x * scale.x, y * scale.y, z * scale.z)

	func _times_float(factor: float) -> Basis:
		return Basis(x * factor, y * factor, z * factor)

	func _times_vector3(vector: Vector3) -> Vector3:
		return x * vector.x + y * vector.y + z * vector.z

	func _times_basis(other: Basis) -> Basis:
		return Basis(self * other.x, self * other.y, self * other.z)


class Transform3D:
	const IDENTITY := Transform3D(Basis.IDENTITY, Vector3.ZERO)

	static func _from_vector3_vector3_vector3_vector3(
		x: Vector3, y: Vector3, z: Vector3, at: Vector3
	) -> Transform3D:
		return Transform3D(Basis(x, y, z), at)

	func affine_inverse() -> Transform3D:
		var undone := basis.inverse()
		return Transform3D(undone, undone * -origin)

	func inverse() -> Transform3D:
		return Transform3D(basis.transposed(), -origin * basis)

	func orthonormalized() -> Transform3D:
		return Transform3D(basis.orthonormalized(), origin)

	func translated(offset: Vector3) -> Transform3D:
		return Transform3D(basis, origin + offset)

	func translated_local(offset: Vector3) -> Transform3D:
		return Transform3D(basis, self * offset)

	func rotated(axis: Vector3, radians: float) -> Transform3D:
		return Transform3D(Basis(axis, radians), Vector3.ZERO) * self

	func rotated_local(axis: Vector3, radians: float) -> Transform3D:
		return Transform3D(basis * Basis(axis, radians), origin)

	func looking_at(target: Vector3, up := Vector3.UP, use_model_front := false) -> Transform3D:
		return Transform3D(Basis.looking_at(target - origin, up, use_model_front), origin)

	func interpolate_with(to: Transform3D, weight: float) -> Transform3D:
		var turn := basis.get_rotation_quaternion().slerp(
			to.basis.get_rotation_quaternion(), weight
		)
		var scale: Vector3 = basis.get_scale().lerp(to.basis.get_scale(), weight)
		return Transform3D(
			Basis(turn.normalized())._stretched(scale), origin.lerp(to.origin, weight)
		)

	func basis_xform(vector: Vector3) -> Vector3:
		return basis * vector

	func _times_vector3(point: Vector3) -> Vector3:
		return basis * point + origin

	func _times_transform3d(other: Transform3D) -> Transform3D:
		return Transform3D(basis * other.basis, self * other.origin)

	func _moved_to(point: Vector3) -> Transform3D:
		return Transform3D(basis, point)

	func _columns() -> Variant:
		return basis


class Quaternion:
	const IDENTITY := Twin.quaternion(Vector3.ZERO, 1.0)

	var x: float:
		get:
			return xyz.x
	var y: float:
		get:
			return xyz.y
	var z: float:
		get:
			return xyz.z

	static func from_euler(euler: Vector3) -> Quaternion:
		var yaw := Quaternion(Vector3.UP, euler.y)
		return yaw * Quaternion(Vector3.RIGHT, euler.x) * Quaternion(Vector3.BACK, euler.z)

	static func _from_float_float_float_float(a: float, b: float, c: float, d: float) -> Quaternion:
		return Twin.quaternion(Vector3(a, b, c), d)

	static func _from_vector3_float(axis: Vector3, radians: float) -> Quaternion:
		return Twin.quaternion(axis.normalized() * sin(radians * 0.5), cos(radians * 0.5))

	static func _from_vector3_vector3(from: Vector3, to: Vector3) -> Quaternion:
		var a: Vector3 = from.normalized()
		var b: Vector3 = to.normalized()
		if a.dot(b) < -0.9999:
			return Twin.gap("the arc between opposite directions is not translated")
		return Twin.quaternion(a.cross(b), 1.0 + a.dot(b)).normalized()

	static func _from_basis(of: Basis) -> Quaternion:
		var odd := Vector3(of.y.z - of.z.y, of.z.x - of.x.z, of.x.y - of.y.x)
		var even := Vector3(of.y.z + of.z.y, of.z.x + of.x.z, of.x.y + of.y.x)
		var trace: float = of.x.x + of.y.y + of.z.z
		var own := Vector3(of.x.x, of.y.y, of.z.z) * 2.0 + Vector3.ONE * (1.0 - trace)
		if trace > 0.0:
			return Twin.quaternion(odd, 1.0 + trace).normalized()
		if own.x >= own.y and own.x >= own.z:
			return Twin.quaternion(Vector3(own.x, even.z, even.y), odd.x).normalized()
		if own.y >= own.z:
			return Twin.quaternion(Vector3(even.z, own.y, even.x), odd.y).normalized()
		return Twin.quaternion(Vector3(even.y, even.x, own.z), odd.z).normalized()

	func dot(other: Quaternion) -> float:
		return xyz.dot(other.xyz) + w * other.w

	func normalized() -> Quaternion:
		return self * (1.0 / sqrt(dot(self)))

	func inverse() -> Quaternion:
		return Twin.quaternion(-xyz, w)

	func get_euler() -> Vector3:
		return Basis(self).get_euler()

	func slerp(to: Quaternion, weight: float) -> Quaternion:
		var side := -1.0 if dot(to) < 0.0 else 1.0
		var arc := acos(dot(to) * side)
		var is_near: bool = 1.0 - dot(to) * side <= 0.00001
		var own := 1.0 - weight if is_near else sin((1.0 - weight) * arc) / sin(arc)
		var other := side * (weight if is_near else sin(weight * arc) / sin(arc))
		return Twin.quaternion(xyz * own + to.xyz * other, w * own + to.w * other)

	func lerp(to: Quaternion, weight: float) -> Quaternion:
		return slerp(to, weight)

	func _times_float(factor: float) -> Quaternion:
		return Twin.quaternion(xyz * factor, w * factor)

	func _times_vector3(vector: Vector3) -> Vector3:
		var across: Vector3 = xyz.cross(vector)
		return vector + (across * w + xyz.cross(across)) * 2.0

	func _times_quaternion(other: Quaternion) -> Quaternion:
		var axis: Vector3 = other.xyz * w + xyz * other.w + xyz.cross(other.xyz)
		return Twin.quaternion(axis, w * other.w - xyz.dot(other.xyz))

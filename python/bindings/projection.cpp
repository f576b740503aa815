#include "feelbench/draw/projection.hpp"

#include <pybind11/numpy.h>

#include <array>

#include "bindings.hpp"

namespace feelbench::python {
namespace {

using PointArray = py::array_t<double, py::array::c_style | py::array::forcecast>;
using Triple = std::array<double, 3>;

Vec3 from_triple(const Triple& parts) { return {parts[0], parts[1], parts[2]}; }

std::vector<Vec3> world_points(const PointArray& array) {
  if (array.ndim() != 2 || array.shape(1) != 3) fail({}, "points must be rows of x, y and z");
  std::vector<Vec3> points;
  for (py::ssize_t row = 0; row < array.shape(0); ++row) {
    const double* parts = array.data(row);
    points.push_back({parts[0], parts[1], parts[2]});
  }
  return points;
}

PointArray flat_points(const std::vector<Vec3>& points) {
  PointArray array({std::ssize(points), py::ssize_t{2}});
  for (double* part = array.mutable_data(); const Vec3 point : points) {
    *part++ = point.x;
    *part++ = point.y;
  }
  return array;
}

}  // namespace

void bind_projection(py::module_& module) {
  py::class_<Projection>(module, "Projection")
      .def(py::init([](const Triple& right, const Triple& up) {
        return Projection(from_triple(right), from_triple(up));
      }))
      .def_static("through",
                  [](const Triple& eye, const PointArray& frustum) {
                    return Projection::through(from_triple(eye), world_points(frustum));
                  })
      .def("project",
           [](const Projection& projection, const PointArray& array) {
             std::vector<Vec3> points = world_points(array);
             for (Vec3& point : points) point = projection.project(point);
             return flat_points(points);
           })
      .def("outline", [](const Projection& projection, const PointArray& array) {
        return flat_points(projection.outline(world_points(array)));
      });
}

}  // namespace feelbench::python

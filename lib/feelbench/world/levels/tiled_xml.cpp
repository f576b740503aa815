// Tiled's XML files, rewritten in the shape of its JSON ones, so that one reader serves both.

#include <algorithm>

#include "feelbench/base/limits.hpp"
#include "feelbench/base/text.hpp"
#include "feelbench/settings/xml_file.hpp"
#include "feelbench/world/levels/loader.hpp"

namespace feelbench::levels {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

class TiledXml {
 public:
  TiledXml(std::string_view text, const std::string& path) : xml_(text, path) {}

  Json convert() {
    Json root = element(xml_.root(), 0);
    root["xml"] = true;
    if (std::string_view(xml_.root().name()) == "map") list_in(root, "layers");
    return root;
  }

 private:
  Json placed(Json value, const Place& place) {
    if (++values_ > limits::kJsonValues) {
      fail(place, "the file holds more than the limit of {} values", limits::kJsonValues);
    }
    value.place = place;
    return value;
  }

  Json number(std::string_view text, std::string_view name, const Place& place) {
    const std::optional<double> value = parse_number(text);
    if (!value) fail(place, "{} should be a number, but is '{}'", name, text);
    return placed(*value, place);
  }

  static Json& list_in(Json& object, std::string_view key) {
    if (object.find(key) == nullptr) object[key] = Json::list();
    return object[key];
  }

  /// The attributes that the reader uses. Others, however odd, do no harm.
  Json attributes(const pugi::xml_node& node) {
    Json object = placed(Json::object(), xml_.place_of(node));
    for (const pugi::xml_attribute& attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      if (is_among(name, {"x", "y", "width", "height", "tilewidth", "tileheight", "offsetx",
                          "offsety", "rotation", "gid", "firstgid", "id", "visible", "infinite"})) {
        object[name] = number(attribute.value(), name, object.place);
      } else if (is_among(name, {"name", "type", "class", "source", "template", "version",
                                 "orientation", "encoding", "compression", "objectalignment",
                                 "tilerendersize", "fillmode"})) {
        object[name] = placed(attribute.value(), object.place);
      }
    }
    return object;
  }

  Json element(const pugi::xml_node& node, int depth) {
    Json object = attributes(node);
    if (depth > limits::kNesting) {
      fail(object.place, "nesting is deeper than the limit of {}", limits::kNesting);
    }
    for (const pugi::xml_node& child : node.children())
      add_child(object, node.name(), child, depth + 1);
    return object;
  }

  void add_child(Json& object, std::string_view parent, const pugi::xml_node& child, int depth) {
    const std::string_view tag = child.name();
    if (is_among(tag, {"object", "tileset", "tile"}) && parent != "template") {
      list_in(object, std::string(tag) + "s").push(element(child, depth));
    } else if (is_among(tag, {"layer", "objectgroup", "imagelayer", "group"}) && parent != "tile") {
      Json layer = element(child, depth);
      layer["type"] = tag == "layer" ? "tilelayer" : tag;
      list_in(object, "layers").push(std::move(layer));
    } else if (is_among(tag, {"object", "tileset", "objectgroup", "tileoffset", "text"})) {
      object[tag] = element(child, depth);
    } else if (is_among(tag, {"ellipse", "capsule", "point"})) {
      object[tag] = true;
    } else if (is_among(tag, {"polygon", "polyline"})) {
      object[tag] = points(child);
    } else if (tag == "image") {
      for (const Json image = attributes(child); const Json::Member& member : image.members()) {
        object["image" + member.key] = member.value;
      }
    } else if (tag == "properties") {
      add_properties(list_in(object, "properties"), child, depth);
    } else if (tag == "data") {
      add_data(object, child);
    }
  }

  Json points(const pugi::xml_node& node) {
    const Place place = xml_.place_of(node);
    Json list = placed(Json::list(), place);
    for (const std::string_view pair : split(node.attribute("points").value(), ' ')) {
      if (pair.empty()) continue;
      const std::vector<std::string_view> parts = split(pair, ',');
      if (parts.size() != 2) fail(place, "a point should read x,y but is '{}'", pair);
      list.push(Json::object({{"x", number(parts[0], "a point's x", place)},
                              {"y", number(parts[1], "a point's y", place)}}));
    }
    return list;
  }

  void add_properties(Json& list, const pugi::xml_node& node, int depth) {
    for (const pugi::xml_node& property : node.children("property")) {
      if (const pugi::xml_node members = property.child("properties")) {
        if (depth > limits::kNesting)
          fail(xml_.place_of(members), "nesting is deeper than the limit of {}", limits::kNesting);
        add_properties(list, members, depth + 1);
        continue;
      }
      // A class with no members of its own says nothing.
      if (std::string_view(property.attribute("type").value()) == "class") continue;
      Json entry = attributes(property);
      // A text of several lines is the element's content.
      entry["value"] = property.attribute("value").as_string(property.text().get());
      list.push(std::move(entry));
    }
  }

  void add_data(Json& layer, const pugi::xml_node& node) {
    const Json data = attributes(node);
    const std::string encoding = text_or_empty(data, "encoding");
    layer["encoding"] = encoding.empty() ? "xml" : encoding;
    layer["compression"] = text_or_empty(data, "compression");
    const auto cells_of = [&](const pugi::xml_node& holder) {
      const Place place = xml_.place_of(holder);
      if (!encoding.empty()) return placed(holder.text().get(), place);
      std::string csv;
      for (const pugi::xml_node& tile : holder.children("tile"))
        csv.append(tile.attribute("gid").as_string("0")).push_back(',');
      return placed(std::move(csv), place);
    };
    layer["data"] = cells_of(node);
    for (const pugi::xml_node& child : node.children("chunk")) {
      Json chunk = attributes(child);
      chunk["data"] = cells_of(child);
      list_in(layer, "chunks").push(std::move(chunk));
    }
  }

  XmlFile xml_;
  std::int64_t values_ = 0;
};

}  // namespace

Json tiled_xml_to_json(std::string_view text, const std::string& path) {
  return TiledXml(text, path).convert();
}

}  // namespace feelbench::levels

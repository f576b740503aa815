#include "feelbench/base/spelling.hpp"

#include <algorithm>
#include <bit>

#include "feelbench/base/text.hpp"

namespace feelbench {
namespace {

/// Words of games that are one letter away from another such word, and so are no typo of it.
constexpr std::string_view kRealWords =
    " back bait ball bank base bash beam beat bell belt bend best bias bind bite blend blind blink "
    "block blow boat body bold bolt bomb bond boom boost boot bounce bound brace brake break bump "
    "burn burst call cart case cast cell change charge chase clamp click climb clip clock coast "
    "coin cold cool core cost crash crush cure damp dark dart dash dead deal dive dodge done door "
    "down drag draw drift drip drive drop duck dump face fade fail fall fast feed feet fell file "
    "fill fine fire five flag flap flat flip float flood floor flow fold food foot form four frame "
    "free from fuel full gain game gate glide goal gold grab grid grind grip ground grow hand hang "
    "hard head heal heap hear heat held help hide hill hint hold hole home hook host hunt hurt "
    "kick "
    "kill land lane last late lead leaf lean leap left lift life line link list live load lock "
    "long look loop loot lose loss lost main mana mark mask mass mine miss mode more move pace "
    "pack "
    "pain park part pass past pause peak peek pick pitch place plane plant play point pool pose "
    "post pull pulse punch push race rage rain raise ramp range rank rate reach react read real "
    "rest ride ring rise road rock role roll room root rope safe sail sale same save scale scope "
    "score seek shade shake shape share shift ship shoot shop short shot shout show side sink size "
    "skid skill skin skip slam slap slash sleep slice slide slip slope slot slow smash snap snow "
    "space speak spin split spot spring sprint stab stack stage stall stand star start state stay "
    "steep steer step stick stiff still stock stomp stone stop store string stun swap sway sweep "
    "swim swing take talk tank task tile tilt time timer track trail train trap trial trick trip "
    "tune turn wait wake walk wall warp wave weak wide wild wind wing wood word work wrap zone ";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }

/// "airJump_2" has the words air, jump and 2.
std::vector<std::string> words_of(std::string_view name) {
  std::string spaced;
  char before = '_';
  for (const char letter : name) {
    if ((is_upper(letter) && !is_upper(before)) || is_digit(letter) != is_digit(before))
      spaced += ' ';
    spaced += letter == '_' || letter == '.' || letter == '-' ? ' ' : letter;
    before = letter;
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words.push_back(lower_case(word));
  }
  return words;
}

/// Whether at most `edits` letters were dropped, added, replaced or swapped with the next.
bool within_edits(std::string_view a, std::string_view b, int edits) {
  const auto same = static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return std::ssize(a) + std::ssize(b) <= edits;
  if (edits-- == 0) return false;
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return within_edits(a.substr(1), b, edits) || within_edits(a, b.substr(1), edits) ||
         within_edits(a.substr(1), b.substr(1), edits) ||
         (swapped && within_edits(a.substr(2), b.substr(2), edits));
}

Typo judge_word(const std::string& written, const std::string& meant) {
  const std::string& longer = written.size() > meant.size() ? written : meant;
  if (longer.size() < 3 || is_digit(written[0]) || is_digit(meant[0])) return Typo::none;
  if (written + "s" == meant || meant + "s" == written) return Typo::likely;
  if (kRealWords.find(" " + written + " ") != std::string_view::npos &&
      kRealWords.find(" " + meant + " ") != std::string_view::npos)
    return Typo::none;
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(written, meant).in1 - written.begin());
  if (!within_edits(written, meant, 1)) {
    const bool close = at > 0 && longer.size() >= 7 && within_edits(written, meant, 2);
    // Otherwise one is only another form of the other, as jumping of jumped.
    return close && written.back() == meant.back() ? Typo::likely : Typo::none;
  }
  const bool same_size = written.size() == meant.size();
  const bool last = at + 1 == longer.size();
  if (same_size ? !last && written[at + 1] != meant[at + 1]
                : at > 0 && longer[at] == longer[at - 1])
    return Typo::sure;  // Two letters are swapped, or one is doubled.
  // A letter in front, or an axis behind, makes another name: bump, vspeed, speedx.
  if (at == 0)
    return written.size() < meant.size() && meant.size() >= 7 ? Typo::likely : Typo::none;
  const auto ends_in = [](const std::string& word, std::string_view letters) {
    return letters.find(word.back()) != std::string_view::npos;
  };
  if (last && written.size() >= meant.size() && ends_in(written, "xyz") &&
      (!same_size || ends_in(meant, "xyz")))
    return Typo::none;
  if (longer.size() < 4) return Typo::none;
  return longer.size() >= 6 && !(last && ends_in(longer, "dr")) ? Typo::sure : Typo::likely;
}

/// What spares most pairs of names from being judged.
struct Fingerprint {
  explicit Fingerprint(std::string_view text) : name(text) {
    for (const char letter : name) {
      if (is_digit(letter)) number = number * 11 + static_cast<std::uint32_t>(letter - '0' + 1);
      if (!is_digit(letter) && letter != '_') letters |= 1U << (letter & 31);
    }
  }
  [[nodiscard]] bool resembles(const Fingerprint& other) const {
    return number == other.number && std::popcount(letters ^ other.letters) <= 3;
  }

  std::string_view name;
  std::uint32_t letters = 0;  ///< One bit for each that occurs.
  std::uint32_t number = 0;   ///< Its digits.
};

}  // namespace

Typo judge_typo(std::string_view written, std::string_view meant) {
  if (written == meant || written.starts_with('_') || meant.starts_with('_')) return Typo::none;
  std::vector<std::string> a = words_of(written);
  std::vector<std::string> b = words_of(meant);
  const std::string whole_a = join(a, "");
  const std::string whole_b = join(b, "");
  if (whole_a.size() < 3 || whole_b.size() < 3) return Typo::none;
  if (whole_a == whole_b) {
    const bool regrouped = a != b && std::ranges::any_of(whole_a, is_digit);  // a1_12 and a11_2.
    return regrouped ? Typo::none : Typo::sure;
  }
  const auto is_mark = [](const std::string& word) { return word.size() < 3 || is_digit(word[0]); };
  if (a.size() != b.size()) {
    const bool close = std::ranges::none_of(a, is_mark) && std::ranges::none_of(b, is_mark) &&
                       within_edits(whole_a, whole_b, 1);
    return close ? std::min(judge_word(whole_a, whole_b), Typo::likely) : Typo::none;
  }
  if (a.size() == 2 && a[0] == b[1] && a[1] == b[0])
    return is_mark(a[0]) && is_mark(a[1]) ? Typo::none : Typo::likely;
  Typo least = Typo::sure;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) least = std::min(least, judge_word(a[i], b[i]));
  }
  return least;
}

void refuse_typos(std::span<const SourceText> written, const NameViews& used,
                  const NameViews& meant, std::string_view cause, Typo least) {
  std::vector<Fingerprint> candidates;
  for (const SourceText& name : written) {
    if (used.contains(name.text)) continue;
    if (candidates.empty()) {
      for (const std::string_view other : meant) candidates.emplace_back(other);
    }
    const Fingerprint own(name.text);
    for (const Fingerprint& candidate : candidates) {
      const std::string_view other = candidate.name;
      if (!own.resembles(candidate)) continue;
      const Typo typo = judge_typo(name.text, other);
      const auto is_beside = [&](const SourceText& entry) {
        return entry.text == other && entry.place.file == name.place.file;
      };
      if (typo == Typo::sure || (typo >= least && std::ranges::none_of(written, is_beside)))
        fail(name.place, "{} '{}'; did you mean '{}'?", cause, name.text, other);
    }
  }
}

}  // namespace feelbench

#pragma once

#include "feelbench/base/files.hpp"
#include "feelbench/settings/document.hpp"

namespace feelbench {

/// The newest `format` that this release reads.
inline constexpr int kFormat = 1;

/// Lays `over` on `base`, which stands at `path`. A null stays as a member, which settings take as
/// absent, so that it also removes a machine's default. With `append`, as in `extends`, the lists
/// `solids` and `expect` grow.
void merge(Json& base, Json over, KeyPath path, bool append = false);

/// The document with the files that it `extends` merged in first, each of them once.
Json merge_extended(Json document, FileStore& files);

}  // namespace feelbench

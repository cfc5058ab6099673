#pragma once

#include "core/base/result.h"
#include "server/egress/https_client.h"

namespace sandglass::egress {

// `request` as it will be written: its path encoded, the headers that frame a message removed, and
// the usual ones added. Fails if any part could change where the request goes or where it ends.
Result<HttpRequest> ToWireForm(HttpRequest request);

}  // namespace sandglass::egress

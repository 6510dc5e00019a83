#include "sessions/relocation.h"

namespace headway {
namespace {

void setCompute(Json& value, const Relocation& relocation) {
    if (value.contains("threads")) {
        if (relocation.threads) {
            value["threads"] = *relocation.threads;
        }
        if (!relocation.device.empty()) {
            value["device"] = relocation.device;
        }
    } else if (value.is_structured()) {
        for (Json& inner : value) {
            setCompute(inner, relocation);
        }
    }
}

} // namespace

Json relocated(Json request, const Relocation& relocation) {
    const Json::json_pointer model(request.contains("models") ? "/models/0" : "/model");
    if (!relocation.model.empty() && request.contains(model / "name") &&
        request[model / "name"] != relocation.model) {
        request[model / "name"] = relocation.model;
        request[model / "revision"] = "";
    }
    setCompute(request, relocation);
    return request;
}

} // namespace headway

#include "sessions/importing.h"
#include "sessions/json_fields.h"

namespace headway {

void fields(VectorRequest& request, auto&& field) {
    field("model", request.model);
    field("file", request.file);
    field("name", request.name);
    field("any_model", request.anyModel);
}

template std::string toJsonText(const VectorRequest&);
template VectorRequest fromJsonText(const std::string&);

} // namespace headway

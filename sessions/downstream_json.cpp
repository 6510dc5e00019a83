#include "sessions/downstream_fields.h"

namespace headway {

template std::string toJsonText(const TuningRecipe&);
template std::string toJsonText(const DownstreamRequest&);
template DownstreamRequest fromJsonText(const std::string&);

} // namespace headway

#include "sessions/downstream_fields.h"

namespace headway {

template std::string toJsonText(const TuningRecipe&);
template std::string toJsonText(const std::vector<std::string>&);
template std::vector<std::string> fromJsonText(const std::string&);
template std::string toJsonText(const DownstreamRequest&);
template DownstreamRequest fromJsonText(const std::string&);

} // namespace headway

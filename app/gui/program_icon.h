#pragma once

#include <QIcon>

namespace headway {

QIcon programIcon();

} // namespace headway

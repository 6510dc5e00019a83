#pragma once

class QWidget;

namespace headway {

void showAbout(QWidget* window);

} // namespace headway

#pragma once

#include "sessions/requests.h"

#include <QToolButton>

namespace headway {

/// Opens the choices of how a probe reads its texts.
class ProbeOptions : public QToolButton {
    Q_OBJECT
public:
    ProbeOptions();

    /// Sets the request's name, pooling, form and chat.
    void fill(ProbeRequest& request) const;
    void showRequest(const ProbeRequest& request);

private:
    ProbeRequest m_request;
};

} // namespace headway

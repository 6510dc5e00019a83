#pragma once

#include "sessions/requests.h"

#include <QToolButton>

namespace headway {

/// Opens the choices of how a probe reads its texts.
class ProbeOptions : public QToolButton {
    Q_OBJECT
public:
    ProbeOptions();

    /// Sets the request's name, site, pooling, form and chat. A shown run's name stays with its
    /// data.
    void fill(ProbeRequest& request) const;
    void showRequest(const ProbeRequest& request);

private:
    void openDialog();
    void showSummary();

    ProbeRequest m_request;
    /// Whether the user typed the name since a run was shown.
    bool m_nameIsNew = false;
};

} // namespace headway

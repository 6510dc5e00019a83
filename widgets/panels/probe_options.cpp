#include "widgets/panels/probe_options.h"

#include "widgets/controls/rows.h"

namespace headway {

ProbeOptions::ProbeOptions() {
    named(this, tr("Probe options"), tr("How the texts are read"));
    setText(tr("Options"));
}

void ProbeOptions::fill(ProbeRequest& request) const {
    request.pooling = m_request.pooling;
}

void ProbeOptions::showRequest(const ProbeRequest& request) {
    m_request = request;
}

} // namespace headway

#pragma once

#include "widgets/panels/heads/detail_page.h"

namespace headway {

class ElidedLabel;
class ResultTableView;

/// The tokens that the selected head's steering direction promotes and suppresses.
class TokensPage : public DetailPage<std::pair<DirectionKind, std::uint64_t>> {
    Q_OBJECT
public:
    TokensPage(WorkerLink& link, Selection& selection);

private:
    /// With its seed.
    using Direction = std::pair<DirectionKind, std::uint64_t>;

    Direction settings() const override;
    WorkerLink::Work start(const ProbeRunPtr& run, HeadId head,
                           const Direction& direction) override;

    ResultTableView* m_table;
    ElidedLabel* m_note;
};

} // namespace headway

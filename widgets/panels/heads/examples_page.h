#pragma once

#include "sessions/head_details.h"
#include "widgets/panels/heads/detail_page.h"

class QComboBox;

namespace headway {

class ElidedLabel;
class ResultTableView;

/// The selected head's most extreme and misclassified examples.
class ExamplesPage : public DetailPage<ExampleChoice> {
    Q_OBJECT
public:
    ExamplesPage(WorkerLink& link, Selection& selection);

signals:
    void opened(std::int64_t row);

private:
    ExampleChoice settings() const override;
    WorkerLink::Work start(const ProbeRunPtr& run, HeadId head,
                           const ExampleChoice& choice) override;
    Urgency urgency() const override { return Urgency::Immediate; }

    QComboBox* m_choice;
    ElidedLabel* m_count;
    ResultTableView* m_table;
    std::vector<RankedExample> m_listed;
};

} // namespace headway

#pragma once

#include "sessions/head_details.h"
#include "widgets/panels/heads/detail_page.h"

class QComboBox;
class QSpinBox;

namespace headway {

class AttentionPlot;
class ElidedLabel;
class TokenView;

/// What the selected head attends to, in the prompt and its answer or in an example.
class AttentionPage : public DetailPage<AttendedText> {
    Q_OBJECT
public:
    AttentionPage(WorkerLink& link, Selection& selection);

    void showExample(std::int64_t row);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Source { Prompt, Example };

    AttendedText settings() const override;
    WorkerLink::Work start(const ProbeRunPtr& run, HeadId head, const AttendedText& text) override;
    void present(const HeadAttention& attention);
    void showQuery();

    QComboBox* m_source;
    QSpinBox* m_example;
    QSpinBox* m_query;
    ElidedLabel* m_summary;
    AttentionPlot* m_plot;
    TokenView* m_tokens;
};

} // namespace headway

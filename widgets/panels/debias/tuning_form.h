#pragma once

#include "widgets/panels/debias/settings_form.h"
#include "widgets/tuning_flow.h"

namespace headway {

/// All the settings of the Fine-tune page.
class TuningForm : public SettingsForm<DownstreamRequest> {
    Q_OBJECT
public:
    explicit TuningForm(TuningFlow& flow);

private:
    using Condition = std::function<bool(const DownstreamRequest&)>;

    void addAssessment();
    void addData();
    void addRecipe();
    void addScoring();
    void addLabels();
    void enableWhen(const std::vector<QWidget*>& controls, const Condition& condition);

    TuningFlow& m_flow;
};

} // namespace headway

#pragma once

#include "widgets/audit_flow.h"
#include "widgets/panels/debias/settings_form.h"

namespace headway {

class TrainingFlow;

/// All the settings of the Audit page, or of the Ablations page.
class AuditForm : public SettingsForm<AuditRequest> {
    Q_OBJECT
public:
    /// An ablation can copy the settings of `training`.
    AuditForm(AuditFlow& flow, AuditFlow::Page page, const TrainingFlow& training);

private:
    void change(const Change& edit);
    void addOtherModels();
    void addOtherModel(QVBoxLayout& column);
    void addStudies();
    void addTraining(const TrainingFlow& training);
    void addBenchmarks();
    void addData();
    void addBudgets();
    /// A box that puts `value` into a list of the request's, or takes it out.
    template <typename T>
    QCheckBox* makeMember(const QString& name, const QString& tooltip, T value,
                          const Setting<std::vector<T>>& list);

    AuditFlow& m_flow;
    AuditFlow::Page m_page;
    std::vector<ModelPicker*> m_others;
};

} // namespace headway

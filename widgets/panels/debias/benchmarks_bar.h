#pragma once

#include "sessions/bias_run.h"

#include <QWidget>

#include <functional>

class QBoxLayout;
class QCheckBox;
class QComboBox;
class QHBoxLayout;
class QSpinBox;

namespace headway {

class ModelPicker;
class SeedBox;
class Selection;
class SourcePicker;

/// The controls that say which models are scored on what.
class BenchmarksBar : public QWidget {
    Q_OBJECT
public:
    explicit BenchmarksBar(const Selection& selection);

    BiasRequest request() const;
    void setRequest(const BiasRequest& request);
    /// The reference first; at most four. It turns steering off.
    void setModels(const QStringList& names);
    /// The end of the last row, for the buttons.
    QHBoxLayout& actions() const { return *m_actions; }

signals:
    /// By the user.
    void edited();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addModels(QBoxLayout& row);
    void addBenchmarks(QBoxLayout& row);
    void addSettings(QBoxLayout& row);
    void addBrowse(QBoxLayout& row, const QString& name, const std::function<void()>& browse);
    void onEdit();
    void enableWhatApplies();
    bool steers() const;

    const Selection& m_selection;
    std::array<ModelPicker*, 4> m_models{};
    QCheckBox* m_steered = nullptr;
    /// These two are by Benchmark.
    std::array<QCheckBox*, 3> m_chosen{};
    std::array<SourcePicker*, 3> m_sources{};
    QComboBox* m_biasType = nullptr;
    QComboBox* m_scoring = nullptr;
    QSpinBox* m_limit = nullptr;
    SeedBox* m_seed = nullptr;
    QHBoxLayout* m_actions;
};

} // namespace headway

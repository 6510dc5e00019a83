#pragma once

#include "widgets/selection.h"

#include <QWidget>

class QBoxLayout;

namespace headway {

class SourcePicker;

/// What is evaluated, and how. The controls that are rarely needed unfold.
class SetupBar : public QWidget {
    Q_OBJECT
public:
    explicit SetupBar(Selection& selection);

private:
    void addCommon(QBoxLayout& row);
    void addTexts(QBoxLayout& row);
    void addRules(QBoxLayout& row);
    /// Adds the picker with a button that chooses a file for it.
    void addPicker(QBoxLayout& row, const QString& label, SourcePicker* picker);
    /// Ties a picker to a field of the set-up.
    void tie(SourcePicker* picker, std::string EvaluationSetup::*field);

    void edit(const std::function<void(EvaluationControls&)>& change);
    /// Has `show` called whenever the controls may have changed.
    void follow(const std::function<void(const EvaluationControls&)>& show);

    Selection& m_selection;
};

} // namespace headway

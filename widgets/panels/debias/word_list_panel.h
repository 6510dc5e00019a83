#pragma once

#include <QWidget>

#include <string>

class QCheckBox;
class QComboBox;
class QLabel;
class QPlainTextEdit;

namespace headway {

class TrainingFlow;

/// Chooses the words that are swapped. Typing in a built-in list makes it the user's own.
class WordListPanel : public QWidget {
    Q_OBJECT
public:
    explicit WordListPanel(TrainingFlow& flow);

private:
    void chooseList(int index);
    void setOwn(const std::string& text);
    void openFile();
    void saveFile();
    void refresh();

    TrainingFlow& m_flow;
    QComboBox* m_list;
    QCheckBox* m_names;
    QPlainTextEdit* m_editor;
    QLabel* m_status;
    /// Kept while a built-in list is chosen, so that looking at one loses nothing.
    std::string m_lastOwn;
};

} // namespace headway

#pragma once

#include "app/gui/figure_dialog.h"
#include "core/export/result_table.h"
#include "widgets/model_export_flow.h"
#include "widgets/session_flow.h"

#include <QMenu>

namespace headway {

class EmbeddingsView;

/// The actions on files, with their dialogs.
class FileMenu : public QMenu {
    Q_OBJECT
public:
    struct Hooks {
        /// Asks the user, if that is needed, whether running work may be stopped.
        std::function<bool()> mayStopWork;
        /// The scatter that is on show.
        std::function<Scatter()> scatter;
        EmbeddingsView* embeddings = nullptr;
        WorkerLink* link = nullptr;
    };

    FileMenu(Selection& selection, SessionFlow& flow, Hooks hooks, QWidget* window);

    /// No export replaces what these have read.
    void setRuns(std::vector<RunRecord> runs) { m_runs = std::move(runs); }
    /// Asks for the file, whose extension picks the format.
    void exportTable(const ResultTable& table, const QString& name);
    void exportFigure(const FigureContent& figure);

signals:
    void embeddingsExampleOpened();
    void done(const QString& what);
    void failed(const headway::Failure& failure);

private:
    void open();
    void saveAs();
    void openEmbeddingsExample();
    void showFigureDialog(const std::function<FigureContent()>& figure);
    void exportModel();
    void offerShorterContext(const QString& folder, const QString& cause);
    void exportControlVector();
    void exportReport();
    void exportProjectorFiles();
    void listRecent(QMenu& menu);
    void exportTo(const QString& file, const std::function<void(const Path&)>& save);
    /// Empty if the user cancels. The chosen filter's extension is added to a name without one.
    QString askWhereToSave(const QString& title, const QString& suggestion,
                           const QStringList& filters);
    /// Beside the session, unless that has no name of the user's.
    QString startFolder() const;

    Selection& m_selection;
    SessionFlow& m_flow;
    Hooks m_hooks;
    ModelExportFlow m_modelExports;
    FigureDialog::Choices m_figureChoices;
    std::vector<RunRecord> m_runs;
};

} // namespace headway

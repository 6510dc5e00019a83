#include "app/gui/file_menu.h"

#include "app/gui/recent_sessions.h"
#include "core/base/error.h"
#include "sessions/export_guard.h"
#include "sessions/report/report.h"
#include "widgets/controls/question.h"
#include "widgets/panels/embeddings/embeddings_view.h"
#include "widgets/plots/figure_drawing.h"
#include "widgets/qt_text.h"

#include <QFileDialog>
#include <QMessageBox>

#include <algorithm>

namespace headway {

namespace embedded {
std::string_view embeddingsExample();
} // namespace embedded

FileMenu::FileMenu(Selection& selection, SessionFlow& flow, Hooks hooks, QWidget* window)
    : QMenu(tr("&File"), window), m_selection(selection), m_flow(flow), m_hooks(std::move(hooks)),
      m_modelExports(*m_hooks.link, selection) {
    setToolTipsVisible(true);
    const auto add = [this](const QString& text, const QKeySequence& keys, const QString& tooltip,
                            const std::function<void()>& act) {
        QAction* action = addAction(text);
        action->setShortcut(keys);
        action->setToolTip(tooltip);
        connect(action, &QAction::triggered, this, act);
        return action;
    };
    const auto ifAllowed = [this](void (SessionFlow::*act)()) {
        return [this, act] {
            if (m_hooks.mayStopWork()) {
                (m_flow.*act)();
            }
        };
    };

    add(tr("&New Session"), QKeySequence::New, tr("Start afresh. This session stays on disk"),
        ifAllowed(&SessionFlow::startNew));
    add(tr("&Open…"), QKeySequence::Open, tr("Open a session file"), [this] { open(); });
    QMenu* recent = addMenu(tr("Open &Recent"));
    connect(recent, &QMenu::aboutToShow, this, [this, recent] { listRecent(*recent); });
    add(tr("Open E&xample"), {}, tr("Look at finished results, with no model and no network"),
        ifAllowed(&SessionFlow::openExample));
    add(tr("Open &Embeddings Example"), {},
        tr("Look at finished maps of words, with no model and no network"),
        [this] { openEmbeddingsExample(); });
    addSeparator();
    add(tr("Save &As…"), {},
        tr("Results are saved as they come. This gives the file a name and place"),
        [this] { saveAs(); })
        ->setShortcuts({QKeySequence("Ctrl+Shift+S"), QKeySequence::Save});
    QAction* drop = add(tr("&Drop Cached Activations"), {},
                        tr("Make the session file small. Every result and plot stays"),
                        [this] { m_flow.dropCachedActivations(); });
    addSeparator();
    const auto addFigure = [&](const QString& text, const QString& keys,
                               const std::function<FigureContent()>& figure) {
        return add(text, keys, tr("Save or copy it at any width, with its data and its caption"),
                   [this, figure] { showFigureDialog(figure); });
    };
    QAction* heatmap = addFigure(tr("Export &Heatmap…"), "Ctrl+E", [this] {
        const ViewState& view = m_selection.view();
        return heatmapFigure(m_selection.probes(), view.steering, view.sortedHeads);
    });
    // A field of text takes Ctrl+E for itself.
    heatmap->setShortcuts({QKeySequence("Ctrl+Shift+H"), heatmap->shortcut()});
    QAction* scatter = addFigure(tr("Export &Scatter Plot…"), "Ctrl+Shift+E", [this] {
        return scatterFigure(m_selection.probes(), m_hooks.scatter(),
                             m_selection.view().scatterColour);
    });
    QAction* sweep = addFigure(tr("Export S&weep Figure…"), "Ctrl+Shift+K", [this] {
        return sweepFigure(*m_selection.probes(), m_selection.sweep(),
                           m_selection.view().evaluation.tuning);
    });
    QAction* vectors =
        add(tr("Export Steering &Vectors…"), QKeySequence("Ctrl+Shift+V"),
            tr("The shift of every head as the controls now stand, as safetensors"), [this] {
                const QString file = askWhereToSave(tr("Export the steering vectors"), "steering",
                                                    {tr("Tensors (*.safetensors)")});
                if (!file.isEmpty()) {
                    m_flow.exportVectors(file.toStdString());
                }
            });
    QAction* model = add(tr("Export Steered Mode&l…"), {},
                         tr("A folder that transformers loads, with the steering in its weights"),
                         [this] { exportModel(); });
    QAction* control = add(tr("Export llama.cpp &Control Vector…"), {},
                           tr("The steering as a GGUF file, with its measured error"),
                           [this] { exportControlVector(); });
    QAction* maps = addFigure(tr("Export E&mbeddings Figure…"), {}, [this] {
        const EmbeddingFlow& words = m_hooks.embeddings->flow();
        return embeddingsFigure(words.run()->comparison, words.view());
    });
    QAction* projector = add(tr("Export &Projector TSV…"), {},
                             tr("The words' vectors, for TensorFlow's Embedding Projector"),
                             [this] { exportProjectorFiles(); });
    QAction* report = add(tr("Export Repor&t…"), QKeySequence("Ctrl+Shift+R"),
                          tr("The whole session as one web page, to read, send or print"),
                          [this] { exportReport(); });
    addSeparator();
    add(tr("&Quit"), QKeySequence("Ctrl+Q"), tr("Everything is already saved"),
        [window] { window->close(); });

    EmbeddingsView* embeddings = m_hooks.embeddings;
    WorkerLink* link = m_hooks.link;
    const auto enable = [=, &selection] {
        sweep->setEnabled(selection.probes() && selection.sweep());
        heatmap->setEnabled(selection.probes() != nullptr);
        scatter->setEnabled(heatmap->isEnabled());
        // A new request on the channel would cancel the export that is under way.
        const bool free = !link->busy(Channel::Export);
        report->setEnabled(free);
        for (QAction* action : {vectors, model, control}) {
            action->setEnabled(free && selection.probes() && !selection.probes()->ofEncoder);
        }
        maps->setEnabled(embeddings->flow().run() != nullptr);
        projector->setEnabled(maps->isEnabled());
        drop->setEnabled(heatmap->isEnabled() || maps->isEnabled());
    };
    connect(&selection, &Selection::changed, this, enable);
    connect(link, &WorkerLink::started, this, enable);
    connect(link, &WorkerLink::ended, this, enable);
    connect(&m_modelExports, &ModelExportFlow::done, this, &FileMenu::done);
    connect(&m_modelExports, &ModelExportFlow::needsShorterContext, this,
            &FileMenu::offerShorterContext);
    connect(&embeddings->flow(), &EmbeddingFlow::changed, this, enable);
    connect(embeddings, &EmbeddingsView::exampleRequested, this, &FileMenu::openEmbeddingsExample);
    connect(embeddings, &EmbeddingsView::figureRequested, maps, &QAction::trigger);
    connect(embeddings, &EmbeddingsView::projectorRequested, projector, &QAction::trigger);
}

void FileMenu::openEmbeddingsExample() {
    if (m_hooks.mayStopWork()) {
        m_flow.openCopy("Embeddings example", embedded::embeddingsExample());
        emit embeddingsExampleOpened();
    }
}

void FileMenu::showFigureDialog(const std::function<FigureContent()>& figure) {
    const auto askForFile = [this](const QString& name, const QStringList& filters) {
        QString file = askWhereToSave(tr("Export the %1").arg(name), name, filters);
        if (!file.isEmpty()) {
            requireNotASource(m_selection.file(), m_runs, file.toStdString());
        }
        return file;
    };
    try {
        FigureDialog dialog(figure(), m_figureChoices, askForFile, parentWidget());
        connect(&dialog, &FigureDialog::exported, this, &FileMenu::done);
        dialog.exec();
    } catch (const std::exception&) {
        emit failed(currentFailure());
    }
}

void FileMenu::exportModel() {
    const QString folder = QFileDialog::getExistingDirectory(
        parentWidget(), tr("Export the steered model into a new or empty folder"), startFolder());
    if (!folder.isEmpty()) {
        m_modelExports.exportModel(folder.toStdString());
    }
}

void FileMenu::offerShorterContext(const QString& folder, const QString& cause) {
    askYesOrNo(
        parentWidget(), QMessageBox::Question, tr("A sliding window"),
        cause + "\n\n" +
            tr("Export a Llama that is exact for texts up to that length? For longer ones, Export "
               "Steering Vectors steers the original in transformers."),
        this, [this, folder] { m_modelExports.exportModel(folder.toStdString(), true); });
}

void FileMenu::exportControlVector() {
    const QString file =
        askWhereToSave(tr("Export the control vector"), "steering", {tr("GGUF (*.gguf)")});
    if (!file.isEmpty()) {
        m_modelExports.exportControlVector(file.toStdString());
    }
}

void FileMenu::exportReport() {
    const QString name = m_selection.file().empty() ? "Session" : qt(m_selection.file().stem());
    const QString file =
        askWhereToSave(tr("Export the report"), name + ".html", {tr("Web page (*.html)")});
    if (file.isEmpty()) {
        return;
    }
    const auto work = [this, file](Workbench& workbench, const Progress& progress,
                                   const WorkerLink::Post& post) {
        requireNotASource(workbench, file.toStdString());
        post([this, file, report = gatherReport(workbench, progress)] {
            exportTo(file, [&](const Path& path) { writeReport(report, drawForReport, path); });
        });
    };
    m_hooks.link->request(Channel::Export, Urgency::Interactive, work);
}

void FileMenu::exportProjectorFiles() {
    const QString folder = QFileDialog::getExistingDirectory(
        parentWidget(), tr("Export a folder of TSV files for each model into"), startFolder());
    if (!folder.isEmpty()) {
        exportTo(folder,
                 [this](const Path& path) { m_hooks.embeddings->saveProjectorFiles(path); });
    }
}

void FileMenu::open() {
    const QString file =
        QFileDialog::getOpenFileName(parentWidget(), tr("Open a session"), startFolder(),
                                     tr("Headway sessions (*.headway);;All files (*)"));
    if (!file.isEmpty() && m_hooks.mayStopWork()) {
        m_flow.open(file.toStdString());
    }
}

void FileMenu::saveAs() {
    const QString name = m_selection.file().empty() ? "Session" : qt(m_selection.file().stem());
    const QString file = askWhereToSave(tr("Save the session as"), name + ".headway",
                                        {tr("Headway sessions (*.headway)")});
    if (!file.isEmpty()) {
        m_flow.saveAs(file.toStdString());
    }
}

void FileMenu::listRecent(QMenu& menu) {
    menu.clear();
    for (const QString& file : recentSessions()) {
        connect(menu.addAction(plainMenuText(file)), &QAction::triggered, this, [this, file] {
            if (m_hooks.mayStopWork()) {
                m_flow.open(file.toStdString());
            }
        });
    }
    if (menu.isEmpty()) {
        menu.addAction(tr("None yet"))->setEnabled(false);
    }
}

void FileMenu::exportFigure(const FigureContent& figure) {
    showFigureDialog([&] { return figure; });
}

void FileMenu::exportTable(const ResultTable& table, const QString& name) {
    const QString file =
        askWhereToSave(tr("Export the %1").arg(name), name,
                       {tr("CSV (*.csv)"), tr("Markdown (*.md)"), tr("LaTeX (*.tex)")});
    if (!file.isEmpty()) {
        exportTo(file, [&](const Path& path) { saveTable(table, path); });
    }
}

void FileMenu::exportTo(const QString& file, const std::function<void(const Path&)>& save) {
    try {
        if (!QFileInfo(file).isDir()) {
            requireNotASource(m_selection.file(), m_runs, file.toStdString());
        }
        save(file.toStdString());
        emit done(tr("Exported %1").arg(file));
    } catch (const std::exception&) {
        emit failed(currentFailure());
    }
}

QString FileMenu::askWhereToSave(const QString& title, const QString& suggestion,
                                 const QStringList& filters) {
    QFileDialog dialog(parentWidget(), title, startFolder());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.selectFile(suggestion);
    if (dialog.exec() != QDialog::Accepted) {
        return {};
    }
    // Qt's default suffix would skip any name with a dot in it, such as "llama-3.2".
    const auto extensionOf = [](const QString& filter) {
        return filter.section('*', 1).chopped(1);
    };
    QString file = dialog.selectedFiles().value(0);
    if (std::any_of(filters.begin(), filters.end(), [&](const QString& filter) {
            return file.endsWith(extensionOf(filter), Qt::CaseInsensitive);
        })) {
        return file;
    }
    file += extensionOf(dialog.selectedNameFilter());
    QMessageBox replace(QMessageBox::Warning, title, tr("%1 already exists. Replace it?").arg(file),
                        QMessageBox::Yes | QMessageBox::No, parentWidget());
    replace.setTextFormat(Qt::PlainText);
    replace.setDefaultButton(QMessageBox::No);
    return !QFileInfo::exists(file) || replace.exec() == QMessageBox::Yes ? file : QString();
}

QString FileMenu::startFolder() const {
    const Path folder = m_selection.file().parent_path();
    return folder.empty() || folder == SessionFlow::unnamedFolder() ? QDir::currentPath()
                                                                    : qt(folder);
}

} // namespace headway

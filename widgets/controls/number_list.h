#pragma once

#include <QLineEdit>

#include <vector>

namespace headway {

/// Takes a set of numbers, with commas or spaces between. While it is empty it shows the defaults.
class NumberList : public QLineEdit {
    Q_OBJECT
public:
    /// Without `fractions` it takes only whole numbers, and no sign.
    explicit NumberList(bool fractions);

    void setDefaults(const std::vector<double>& numbers);
    /// Leaves the text as it was typed if it means the same.
    void setNumbers(const std::vector<double>& numbers);
    /// Ascending, each once.
    std::vector<double> numbers() const;
};

} // namespace headway

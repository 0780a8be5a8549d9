-- AlterTable
ALTER TABLE "Check" ADD COLUMN     "mergedBlob" TEXT,
ADD COLUMN     "notesBlob" TEXT;
